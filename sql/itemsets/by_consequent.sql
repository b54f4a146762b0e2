-- The itemsets that rules with one item on the right are made of, from a search for each consequent.

-- name: consequents
-- One row for each consequent to search for, with the least count and greatest length of its rules.
--   $consequents  the table of those consequents
--   $max_length   the search's own limit on length
SELECT rank, min_count, least(max_length, $max_length) FROM $consequents ORDER BY rank ASC;

-- name: itemsets_of_rules
-- Each antecedent alone and with its consequent, and every single item.
--   $antecedents  the found antecedents, each with the rank of its `consequent`
--   $hit          what a basket with the consequent adds to their count; any other adds 1
--   $items        the frequent items
--   $singles      the frequent itemsets of one item
WITH rules AS (
    SELECT segment_no, key, ids, consequent, count // $hit AS hits, count % $hit AS counterexamples
    FROM $antecedents
    WHERE len(ids) > 0
),
with_repeats AS (
    SELECT segment_no, key, ids, NULL::INTEGER AS added, count FROM $singles
    UNION ALL
    SELECT segment_no, key, ids, NULL, hits + counterexamples FROM rules
    UNION ALL
    SELECT rule.segment_no, xor(rule.key, item.key), ids, item.id, hits
    FROM rules AS rule
    JOIN $items AS item ON item.rank = consequent
)
SELECT segment_no, key, if(added IS NULL, ids, list_sort(list_append(ids, added), 'ASC')) AS ids, count
FROM (SELECT DISTINCT ON (key, count) * FROM with_repeats);
