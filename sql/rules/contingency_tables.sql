-- Many rules have the same counts, and so the same p-value.
SELECT DISTINCT count, antecedent_count, consequent_count, baskets FROM $rules
