-- `customer` and `min_customers`.

-- name: whole_itemsets
-- Each rule's rowid, with the ids of both its sides in one list.
--   $rules  a table of rules
SELECT rowid AS row, antecedent || consequent FROM $rules;

-- name: with_customers
-- The rules that have enough customers, with that number.
--   $rules   the table that whole_itemsets read
--   $counts  rows of (row, customers)
--   $least   the least number of customers
SELECT rule.*, customers FROM $rules AS rule JOIN $counts ON row = rule.rowid WHERE customers >= $least;
