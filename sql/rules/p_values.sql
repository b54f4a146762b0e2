-- A p-value that could sit on a threshold keeps 12 digits, so that one of exactly 1/20 meets 0.05.
SELECT
    *,
    CASE WHEN log_p > -20 THEN round(exp(log_p), 12 - CAST(ceil(log_p / ln(10)) AS INTEGER)) ELSE exp(log_p) END AS p_value
FROM $logged
