-- The stored rules.
SELECT
    $segment
    rule_id,
    list_select((SELECT item_by_id FROM $dictionary), antecedent) AS antecedent,
    list_select((SELECT item_by_id FROM $dictionary), consequent) AS consequent,
    count,
    antecedent_count,
    consequent_count,
    count::DOUBLE / baskets::DOUBLE AS support,
    confidence,
    lift
    $p_value
FROM (SELECT rule.*, segment FROM $rules AS rule JOIN $segments USING (segment_no))
