-- The rules that pass the test.
SELECT * EXCLUDE (log_p, items, size)
FROM (
    SELECT
        rule.*,
        len(antecedent) + len(consequent) AS size,
        catalogue.items,
        tested.log_p,
        tested.p_value
    FROM $rules AS rule
    JOIN $tested AS tested USING (count, antecedent_count, consequent_count, baskets)
    JOIN (
        SELECT segment_no, count(*) AS items
        FROM $item_counts AS item
        JOIN $segments AS segment ON item.segment IS NOT DISTINCT FROM segment.segment
        GROUP BY segment_no
    ) AS catalogue USING (segment_no)
)
WHERE $passes
