-- From item counts to the numbered frequent items: item constraints, thresholds, and the numbering.

-- name: labels
-- Each item's commonest name. Of equally common ones, the first.
--   $occurrences
--   $is_item      false for an ancestor
WITH named AS (
    SELECT segment, item, labels AS label, sum(weight) AS lines
    FROM $occurrences
    WHERE item IS NOT NULL AND labels IS NOT NULL AND $is_item
    GROUP BY segment, item, labels
    QUALIFY row_number() OVER (PARTITION BY segment, item ORDER BY lines DESC, label ASC) = 1
)
SELECT segment, item, CAST(label AS VARCHAR) AS label FROM named;

-- name: listed
-- Each entry of an option that is an item's own value, with that item as the data spells it.
--   $named        (typed, item): as the user typed it, and in the item column's type
--   $item_counts
--   $same         whether `known` is the item that `named` means
SELECT DISTINCT named.typed, known.item
FROM $named AS named
JOIN $item_counts AS known ON $same;

-- name: listed_by_label
-- Each entry with all the items that it is the label of.
--   $entries, $labels
--   $same  whether `label` is the one that was `typed`
SELECT DISTINCT typed, item FROM unnest($entries) AS entries(typed) JOIN $labels ON $same;

-- name: listed_by_column
-- Each entry such as 'income=*' with all the items that read 'income=...'.
--   $entries, $item_counts
SELECT DISTINCT typed, item
FROM unnest($entries) AS entries(typed)
JOIN $item_counts ON starts_with(lower(item) COLLATE "binary", lower(typed[:-2]));

-- name: listed_leaves
-- With levels, the item column's values stand without its name.
--   $entries      those that name that column
--   $occurrences
SELECT DISTINCT typed, item FROM unnest($entries) AS entries(typed), $occurrences WHERE item IS NOT NULL AND NOT is_ancestor;

-- name: items_and_labels
-- What an entry could have been meant to be.
--   $item_counts, $labels
SELECT CAST(item AS VARCHAR) AS item FROM $item_counts
UNION ALL
SELECT label FROM $labels;

-- name: entries_found
--   $listed
SELECT typed FROM $listed;

-- name: is_listed
--   $listed
item IN (SELECT item FROM $listed);

-- name: is_usable
--   $excluded, $antecedent, $consequent  whether each option lists the item
NOT ($excluded) AND ($antecedent OR $consequent);

-- name: least_count
-- The least count whose stored support, count / baskets, is at least the one asked for.
-- Multiplying alone is off by one at times (0.07 * 100 is a little over 7), so the neighbours are tried.
--   $support, $baskets
list_min(list_filter(
    list_transform([-1, 0, 1], lambda step: CAST(ceil($support * $baskets) AS BIGINT) + step),
    lambda tried: tried::DOUBLE / $baskets::DOUBLE >= $support
));

-- name: thresholds
-- How many baskets make an itemset frequent, in each segment.
--   $segments
--   $count, $for_support  what min_count and min_support ask for
SELECT
    *,
    greatest($count, $for_support) AS min_count
FROM $segments;

-- name: listed_lines
-- How many lines have a listed item.
--   $item_counts, $listed
SELECT sum(count) FROM $item_counts SEMI JOIN $listed USING (item);

-- name: item_weights
--   $item_counts
SELECT segment, item, count, count AS weight FROM $item_counts;

-- name: constrained_item_weights
-- Each item's search weight, where only some baskets can hold a result.
--   $item_counts, $qualifying  in all baskets, and in those
--   $weight                    from the two counts
SELECT counted.segment, counted.item, counted.count, $weight AS weight
FROM $item_counts AS counted
JOIN $qualifying AS qualifying
    ON qualifying.item = counted.item AND qualifying.segment IS NOT DISTINCT FROM counted.segment;

-- name: items
-- The items that may be frequent, numbered in two ways: id in the order of results, rank commonest first.
-- An item's key is the first 63 bits of the MD5 of its text. An itemset's key is the XOR of its
-- items' keys and its segment_no, so that a subset is one XOR and one integer join away.
--   $item_weights, $thresholds
--   $text                       of the item
--   $usable                     whether the item constraints allow it
--   $total_weight, $min_weight  the segment's baskets and min_count, as search weights
SELECT
    CAST(row_number() OVER (ORDER BY segment_no ASC, item ASC) AS INTEGER) AS id,
    CAST(row_number() OVER (ORDER BY segment_no ASC, weight DESC, item ASC) AS INTEGER) AS rank,
    segment_no,
    threshold.segment,
    item,
    CAST(CAST('0x' || md5($text)[:16] AS UBIGINT) >> 1 AS BIGINT) AS key,
    count,
    baskets,
    $total_weight AS total_weight,
    CAST($min_weight AS BIGINT) AS min_weight
FROM $item_weights AS weighed
JOIN $thresholds AS threshold ON weighed.segment IS NOT DISTINCT FROM threshold.segment
WHERE weight >= $min_weight AND min_count <= baskets AND $usable;

-- name: dictionary
-- The items as lists, so that list_select can translate a list of ids without a join.
--   $items
SELECT list(item ORDER BY id ASC) AS item_by_id, list(key ORDER BY id ASC) AS key_by_id FROM $items;

-- name: conflicts
-- Pairs of items that no itemset may hold together, the commoner one second.
--   $pairs  (segment, item, other): an item and its ancestor, either way round
--   $items
SELECT DISTINCT one.rank, two.rank AS other
FROM $pairs AS pair
JOIN $items AS one ON one.item = pair.item AND one.segment IS NOT DISTINCT FROM pair.segment
JOIN $items AS two ON two.item = pair.other AND two.segment_no = one.segment_no
WHERE two.rank < one.rank;

-- name: holds_any
-- Whether any of the ids is that of an item which meets the condition.
--   $items, $ids, $condition
list_contains(list_select((SELECT list($condition ORDER BY id ASC) FROM $items), $ids), true);

-- name: nodes
-- Each item and ancestor.
--   $occurrences
SELECT segment, item, bool_and(is_ancestor) AS is_ancestor FROM $occurrences WHERE item IS NOT NULL GROUP BY segment, item;

-- name: leaves
-- The same without levels.
--   $item_counts
SELECT segment, item, false AS is_ancestor FROM $item_counts;

-- name: no_frequent_items
--   $item_counts
SELECT 0 AS id, 0 AS segment_no, item FROM $item_counts WHERE false;

-- name: all_items
-- Every item, frequent or not: chance depends on all that a basket holds.
--   $nodes, $segments, $frequent
WITH in_segments AS (
    SELECT segment_no, node.*
    FROM $nodes AS node
    JOIN $segments AS segment ON node.segment IS NOT DISTINCT FROM segment.segment
)
SELECT CAST(row_number() OVER (ORDER BY frequent.id ASC NULLS LAST, segment_no ASC, item ASC) AS INTEGER) AS id, node.*
FROM in_segments AS node
LEFT JOIN $frequent AS frequent USING (segment_no, item);
