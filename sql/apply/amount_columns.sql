-- Sums are made in the amount's own type, so that money adds up exactly, and end as DOUBLE.
, CASE WHEN tangled IS NULL THEN CAST(coalesce(left_amount, 0) AS DOUBLE) END AS antecedent_amount
, CASE WHEN tangled IS NULL THEN CAST(coalesce(right_amount, 0) AS DOUBLE) END AS consequent_amount
, CASE WHEN tangled IS NULL THEN CAST(coalesce(left_total, 0) AS DOUBLE) END AS antecedent_total
, CASE WHEN tangled IS NULL THEN CAST(coalesce(right_total, 0) AS DOUBLE) END AS consequent_total
, (antecedent_count - count) * consequent_amount / nullif(count, 0)::DOUBLE AS missed_amount
