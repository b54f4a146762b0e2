-- Each rule with each part of its antecedent that lacks two items or more. A number's bits say which.
SELECT
    antecedent_key,
    consequent_key,
    confidence,
    xor(
        antecedent_key,
        list_bit_xor(list_filter(item_keys, lambda key, place: lacks >> (place - 1) & 1 = 1))
    ) AS part_key
FROM (
    SELECT
        antecedent_key,
        consequent_key,
        confidence,
        list_select((SELECT key_by_id FROM $dictionary), antecedent) AS item_keys,
        (1::BIGINT << len(antecedent)) - 1 AS everything
    FROM ($rules)
    WHERE len(antecedent) > 2
), range(everything) AS masks(lacks)
WHERE bit_count(lacks) > 1
