-- Whether any of the ids is that of an item which meets the condition.
list_contains(list_select((SELECT list($condition ORDER BY id ASC) FROM $items), $ids), true)
