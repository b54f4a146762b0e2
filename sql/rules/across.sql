-- The two sides share no family.
NOT list_has_any(
    flatten(list_select((SELECT families_by_id FROM $families), antecedent)),
    flatten(list_select((SELECT families_by_id FROM $families), consequent))
)
