-- The labels of each different list of items. Rules share their sides, so these are far fewer than the rules.
-- An item that has no label stands for itself.
SELECT key, list(coalesce(label, $item_text) ORDER BY place ASC) AS labels
FROM (
    SELECT key, segment, unnest(items) AS item, generate_subscripts(items, 1) AS place
    FROM (SELECT key, any_value(segment) AS segment, any_value(items) AS items FROM ($sides) GROUP BY key)
)
LEFT JOIN (SELECT $item_key AS label_key, label FROM $labels) ON label_key = $item_key
GROUP BY key
