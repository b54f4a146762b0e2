-- The holdings for the next level. Pairs that proved infrequent are pruned, and the rest take their
-- new numbers: a parent's children are numbered in a run, in the order of their siblings.
-- Most baskets now hold the same few children as many others, and are merged with those.
SELECT list_transform(places, lambda place: first_child + place - 1) AS held, CAST(sum(weight) AS BIGINT) AS weight
FROM (
    SELECT
        first_child,
        list_filter(list_transform(earlier, lambda b: list_position(siblings, b)), lambda place: place > 0) AS places,
        weight
    FROM ($held) AS holding
    JOIN (
        SELECT parent, min(no) AS first_child, list_sort(list(sibling), 'ASC') AS siblings
        FROM $level
        GROUP BY parent
        HAVING count(*) > 1
    ) AS family ON family.parent = holding.a
    WHERE len(earlier) > 1
)
GROUP BY first_child, places
HAVING max(len(places)) > 1     -- in WHERE, DuckDB would work out `places` twice
