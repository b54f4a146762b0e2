-- Each item that an option names, as the data spells it, or NULL if the data lacks it.
SELECT DISTINCT named.typed, known.item
FROM $named AS named
LEFT JOIN $item_counts AS known ON $same
