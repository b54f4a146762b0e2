-- What the kernels need to know of each item, in the order of ranks.
SELECT id, key, segment_no, min_weight, (count)::DOUBLE AS count, (count)::DOUBLE / (baskets)::DOUBLE AS support
FROM $items
ORDER BY rank ASC
