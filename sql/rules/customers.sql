-- `customer` and `min_customers`.

-- name: whole_itemsets
--   $rules  a table
SELECT rowid AS row, antecedent || consequent FROM $rules;

-- name: with_customers
--   $rules
--   $counts  row, customers
--   $least   customers
SELECT rule.*, customers FROM $rules AS rule JOIN $counts ON row = rule.rowid WHERE customers >= $least;
