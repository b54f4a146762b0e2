-- Parents by their number of children, and how many pairs of those children the baskets would
-- hold if the children occurred independently of one another.
SELECT siblings, count(*), sum(free), sum(pairs)
FROM (
    SELECT
        count(*) AS siblings,
        count_if(free) AS free,
        (sum(($count)::DOUBLE) ^ 2 - sum(($count)::DOUBLE ^ 2)) / any_value($parent_count)::DOUBLE / 2 AS pairs
    FROM $level
    GROUP BY parent
)
WHERE siblings > 1
GROUP BY siblings
