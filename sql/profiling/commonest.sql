-- The commonest items. Those of a rare type are given as text.
SELECT $item, count FROM $items ORDER BY count DESC, $exact ASC LIMIT $shown
