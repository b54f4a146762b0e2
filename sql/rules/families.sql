-- By item id, the values of the `across` column that the item has, numbered. NULL is no value; a list's values are its members.
WITH valued AS (
    SELECT item.id, CAST(dense_rank() OVER (ORDER BY line.across ASC) AS INTEGER) AS family
    FROM (
        SELECT DISTINCT segment, item, $exact AS across
        FROM (SELECT segment, item, $values AS across FROM $lines)
        WHERE across IS NOT NULL
    ) AS line
    JOIN $items AS item ON item.item = line.item AND item.segment IS NOT DISTINCT FROM line.segment
)
SELECT list(coalesce(families, []) ORDER BY id ASC) AS families_by_id
FROM $items
LEFT JOIN (SELECT id, list(family) AS families FROM valued GROUP BY id) USING (id)
