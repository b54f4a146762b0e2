-- Each rule with each part of its antecedent that lacks one item.
SELECT
    row,
    consequent_key,
    confidence,
    xor(antecedent_key, unnest(list_select((SELECT key_by_id FROM $dictionary), antecedent))) AS part_key
FROM $rules
WHERE len(antecedent) > 1
