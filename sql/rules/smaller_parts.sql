-- Each rule with each part of its antecedent that lacks two items or more. A number's bits say which.
SELECT
    row,
    consequent_key,
    confidence,
    xor(antecedent_key, list_bit_xor(list_filter(item_keys, lambda key, place: lacks >> (place - 1) & 1 = 1))) AS part_key
FROM (
    SELECT
        row,
        antecedent_key,
        consequent_key,
        confidence,
        list_select((SELECT key_by_id FROM $dictionary), antecedent) AS item_keys,
        unnest(range(3, (1::BIGINT << len(antecedent)) - 1)) AS lacks
    FROM $rules
    WHERE len(antecedent) > 2
)
WHERE bit_count(lacks) > 1
