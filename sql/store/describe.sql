-- A run table as one row.
SELECT
    max(finished_at),
    any_value(source),
    CAST(any_value(options) AS VARCHAR),
    any_value(engine),
    max(seconds),
    count(*),
    sum(baskets),
    sum(skipped_rows),
    sum(itemsets),
    sum(rules)
FROM $run
