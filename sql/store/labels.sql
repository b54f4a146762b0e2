-- Each item's commonest name. Of equally common ones, the first.
SELECT segment, item, CAST(label AS VARCHAR) AS label
FROM (
    SELECT segment, item, labels AS label, sum(weight) AS lines
    FROM $lines
    WHERE item IS NOT NULL AND labels IS NOT NULL AND $own_lines
    GROUP BY segment, item, labels
    QUALIFY row_number() OVER (PARTITION BY segment, item ORDER BY lines DESC, label ASC) = 1
)
