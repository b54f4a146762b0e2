-- The baskets that hold one of the named items.
SELECT DISTINCT $segment AS segment, basket FROM $lines SEMI JOIN $named USING (item)
