-- Each child lacks some of its parent's baskets. While the baskets that several children lack
-- cannot bring the parent below min_count, every combination of those children is frequent.
SELECT siblings, count(*), any_value(last)
FROM (
    SELECT count(*) AS siblings, any_value(last) AS last
    FROM (
        SELECT parent, last
        FROM $level
        QUALIFY sum(parent_count - count) OVER (PARTITION BY parent ORDER BY count DESC, last ASC)
            <= parent_count - min_count
    )
    GROUP BY parent
)
GROUP BY siblings
ORDER BY siblings DESC
