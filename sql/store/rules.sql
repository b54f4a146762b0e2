-- The stored rules.
SELECT
    * EXCLUDE (antecedent, consequent),
    list_select((SELECT item_by_id FROM $dictionary), antecedent) AS antecedent,
    list_select((SELECT item_by_id FROM $dictionary), consequent) AS consequent,
    count::DOUBLE / baskets::DOUBLE AS support
FROM (SELECT rule.*, segment FROM $rules AS rule JOIN $segments USING (segment_no))
