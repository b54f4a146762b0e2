-- The rules that pass the test. A p-value keeps 12 digits, so that one of exactly 1/20 meets 0.05.
SELECT * EXCLUDE (log_p, items, size)
FROM (
    SELECT
        rule.*,
        len(antecedent) + len(consequent) AS size,
        catalogue.items,
        tested.log_p,
        tested.p_value
    FROM $rules AS rule
    JOIN (
        SELECT *, CASE WHEN log_p > -20 THEN round(exp(log_p), 12 - CAST(ceil(log_p / ln(10)) AS INTEGER))
                       ELSE exp(log_p) END AS p_value
        FROM $tested
    ) AS tested USING (count, antecedent_count, consequent_count, baskets)
    JOIN (
        SELECT segment_no, count(*) AS items
        FROM $item_counts AS item
        JOIN $segments AS segment ON item.segment IS NOT DISTINCT FROM segment.segment
        GROUP BY segment_no
    ) AS catalogue USING (segment_no)
)
WHERE $passes
