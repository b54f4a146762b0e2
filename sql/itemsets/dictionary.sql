-- The items as lists, so that list_select can translate a list of numbers without a join.
SELECT
    list($item ORDER BY id ASC) AS item_by_id,
    list(key ORDER BY id ASC) AS key_by_id
FROM $items
