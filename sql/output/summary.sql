-- What `print(result)` shows. Rows come from `own_rows` in summary.py, and so always have a `segment`.

-- name: items_covered
-- How many different items occur in the result.
--   $rows, $item_lists  the main table, and its columns of items
--   $exact_item         `item`, compared by its bytes
SELECT count(DISTINCT $exact_item) FROM (SELECT unnest(list_concat($item_lists)) AS item FROM $rows);

-- name: best_rows
-- The best rows, whatever their segment.
--   $rows, $most  some rows, and how many to keep
--   $best_first   the kind's order
SELECT * FROM $rows ORDER BY $best_first LIMIT $most;

-- name: segments_with_rules
-- The segments that have one of these rules, each with its N.
--   $run, $rules  the result's tables
--   $segment      a row's segment
SELECT run.segment, run.baskets
FROM (SELECT $segment AS segment, baskets FROM $run) AS run
SEMI JOIN (SELECT DISTINCT $segment AS segment FROM $rules) AS rule ON run.segment IS NOT DISTINCT FROM rule.segment;

-- name: best_of_segments
-- The best rules of each of the largest segments, with the segment's N.
--   $rules         the result's rules
--   $segments      from `segments_with_rules`
--   $shown, $most  how many segments, and how many rules of each
--   $best_first    the kind's order
SELECT rule.*, largest.baskets
FROM $rules AS rule
JOIN (FROM $segments ORDER BY baskets DESC, segment ASC NULLS LAST LIMIT $shown) AS largest
    ON rule.segment IS NOT DISTINCT FROM largest.segment
QUALIFY row_number() OVER (PARTITION BY rule.segment ORDER BY $best_first) <= $most;

-- name: one_per_itemset
-- The rules of one itemset say much the same. Both directions have the same lift, so the surer one is kept.
--   $rules       the best few thousand
--   $best_first  the kind's order
SELECT *
FROM $rules
QUALIFY row_number() OVER (
    PARTITION BY
        segment,
        list_sort(list_transform(antecedent || consequent, lambda item: md5_number(CAST(item AS VARCHAR))), 'ASC')
    ORDER BY lift DESC, confidence DESC, $best_first
) = 1;

-- name: segments_in_turn
-- Segments take turns, largest first. Small ones wait until the others run out: their lifts are mostly chance.
--   $rules, $most  rules with their segment's N, and how many to keep
--   $small         the N below which a segment is small
--   $best_first    the kind's order
SELECT *
FROM $rules
ORDER BY
    baskets < $small ASC,
    row_number() OVER (PARTITION BY segment ORDER BY $best_first) ASC,
    baskets DESC,
    segment ASC NULLS LAST
LIMIT $most;

-- name: labels_of_some
-- The labels of a few items, all as text.
--   $labels, $segment  the result's labels, and a row's segment
--   $items             a list of texts
SELECT CAST($segment AS VARCHAR), CAST(item AS VARCHAR), label
FROM $labels
WHERE CAST(item AS VARCHAR) IN (SELECT unnest(CAST($items AS VARCHAR[])));

-- name: first_rows
-- The first rows of an answer, which has no counts to sum up.
--   $rows, $cells, $shown  rows in order, what to show of each, and how many
SELECT $cells FROM $rows LIMIT $shown;
