-- From item counts to the numbered frequent items: item constraints, thresholds, and the numbering.

-- name: labels
-- Each row is an item with its commonest label. Of equally common labels, the first in order is taken.
--   $occurrences  the catalogue's occurrences of items and ancestors
--   $is_item      a condition that is false for an ancestor
WITH named AS (
    SELECT segment, item, labels AS label, sum(weight) AS lines
    FROM $occurrences
    WHERE item IS NOT NULL AND labels IS NOT NULL AND $is_item
    GROUP BY segment, item, labels
    QUALIFY row_number() OVER (PARTITION BY segment, item ORDER BY lines DESC, label ASC) = 1
)
SELECT segment, item, CAST(label AS VARCHAR) AS label FROM named;

-- name: listed
-- Each row is an entry of an option that is an item's own value, with that item as the data spells it.
--   $named        (typed, item): an entry as the user typed it, and in the item column's type
--   $item_counts  (segment, item, count) in all baskets
--   $same         whether `known` is the item that `named` means
SELECT DISTINCT named.typed, known.item
FROM $named AS named
JOIN $item_counts AS known ON $same;

-- name: listed_by_label
-- Each row is an entry and an item that has that entry as its label.
--   $entries  a list of an option's entries, as the user typed them
--   $labels   the rows of labels
--   $same     whether `label` is the one that was `typed`
SELECT DISTINCT typed, item FROM unnest($entries) AS entries(typed) JOIN $labels ON $same;

-- name: listed_by_column
-- Each row is an entry such as 'income=*' and an item that reads 'income=...'.
--   $entries      a list of an option's entries, as the user typed them
--   $item_counts  (segment, item, count) in all baskets
SELECT DISTINCT typed, item
FROM unnest($entries) AS entries(typed)
JOIN $item_counts ON starts_with(lower(item) COLLATE "binary", lower(typed[:-2]));

-- name: listed_leaves
-- Each row is an entry such as 'product=*' and an item that is no ancestor. With levels, such items lack the prefix
-- 'product=', so listed_by_column would miss them.
--   $entries      a list of the entries that name the item column
--   $occurrences  the catalogue's occurrences of items and ancestors
SELECT DISTINCT typed, item FROM unnest($entries) AS entries(typed), $occurrences WHERE item IS NOT NULL AND NOT is_ancestor;

-- name: items_and_labels
-- These are all items and labels, from which a correction for an unknown entry is suggested.
--   $item_counts  (segment, item, count) in all baskets
--   $labels       the rows of labels
SELECT CAST(item AS VARCHAR) AS item FROM $item_counts
UNION ALL
SELECT label FROM $labels;

-- name: entries_found
-- These are the entries that name some item.
--   $listed  (typed, item): an option's entries, with the items that they name
SELECT typed FROM $listed;

-- name: is_listed
-- This condition holds if an option lists `item`.
--   $listed  (typed, item): an option's entries, with the items that they name
item IN (SELECT item FROM $listed);

-- name: is_usable
-- This condition holds if `item` is not excluded and may stand on some side of a rule.
--   $excluded    whether exclude lists the item
--   $antecedent  whether the item may be in an antecedent
--   $consequent  whether the item may be in a consequent
NOT ($excluded) AND ($antecedent OR $consequent);

-- name: least_count
-- This is the least count whose stored support, count / baskets, is at least the one asked for. Multiplying alone is
-- off by one at times (0.07 * 100 is a little over 7), so the neighbours are tried.
--   $support  the least support
--   $baskets  the number of baskets
list_min(list_filter(
    list_transform([-1, 0, 1], lambda step: CAST(ceil($support * $baskets) AS BIGINT) + step),
    lambda tried: tried::DOUBLE / $baskets::DOUBLE >= $support
));

-- name: thresholds
-- Each segment gets its `min_count`: how many baskets make an itemset frequent.
--   $segments     the numbered segments, with their numbers of baskets
--   $count        the option min_count
--   $for_support  the count that min_support asks for
SELECT
    *,
    greatest($count, $for_support) AS min_count
FROM $segments;

-- name: listed_lines
-- One row counts the lines that have a listed item.
--   $item_counts  (segment, item, count) in all baskets
--   $listed       (typed, item): an option's entries, with the items that they name
SELECT sum(count) FROM $item_counts SEMI JOIN $listed USING (item);

-- name: item_weights
-- Each item gets its count as its search weight, where the search is not pruned by item lists.
--   $item_counts  (segment, item, count) in all baskets
SELECT segment, item, count, count AS weight FROM $item_counts;

-- name: constrained_item_weights
-- Each item gets its search weight, where only the qualifying baskets can hold a result.
--   $item_counts  (segment, item, count) in all baskets
--   $qualifying   (segment, item, count) in the qualifying baskets
--   $weight       the search weight, made from the two counts
SELECT counted.segment, counted.item, counted.count, $weight AS weight
FROM $item_counts AS counted
JOIN $qualifying AS qualifying
    ON qualifying.item = counted.item AND qualifying.segment IS NOT DISTINCT FROM counted.segment;

-- name: items
-- The items that may be frequent, numbered in two ways: id in the order of results, rank commonest first.
-- An item's key is the first 63 bits of the MD5 of its text. An itemset's key is the XOR of its
-- items' keys and its segment_no, so that a subset is one XOR and one integer join away.
--   $item_weights  each item's count and search weight
--   $thresholds    the rows of thresholds
--   $text          the item as text
--   $usable        whether the item constraints allow it
--   $total_weight  the segment's baskets, as a search weight
--   $min_weight    the segment's min_count, as a search weight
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
-- One row has the items and their keys as lists, so that list_select can translate a list of ids without a join.
--   $items  the rows of items
SELECT list(item ORDER BY id ASC) AS item_by_id, list(key ORDER BY id ASC) AS key_by_id FROM $items;

-- name: conflicts
-- Each row is a pair of items that no itemset may hold together, the commoner one second.
--   $pairs  (segment, item, other): an item and its ancestor, either way round
--   $items  the rows of items
SELECT DISTINCT one.rank, two.rank AS other
FROM $pairs AS pair
JOIN $items AS one ON one.item = pair.item AND one.segment IS NOT DISTINCT FROM pair.segment
JOIN $items AS two ON two.item = pair.other AND two.segment_no = one.segment_no
WHERE two.rank < one.rank;

-- name: holds_any
-- This condition holds if any of the ids belongs to an item that meets another condition.
--   $items      the rows of items
--   $ids        a list of item ids
--   $condition  the condition on an item
list_contains(list_select((SELECT list($condition ORDER BY id ASC) FROM $items), $ids), true);

-- name: nodes
-- Each row is a distinct item or ancestor of a segment.
--   $occurrences  the catalogue's occurrences of items and ancestors
SELECT segment, item, bool_and(is_ancestor) AS is_ancestor FROM $occurrences WHERE item IS NOT NULL GROUP BY segment, item;

-- name: leaves
-- Each row is a distinct item of a segment. This stands in for nodes where there are no levels.
--   $item_counts  (segment, item, count) in all baskets
SELECT segment, item, false AS is_ancestor FROM $item_counts;

-- name: no_frequent_items
-- This empty table stands in for the frequent items where none were numbered.
--   $item_counts  (segment, item, count) in all baskets
SELECT 0 AS id, 0 AS segment_no, item FROM $item_counts WHERE false;

-- name: all_items
-- Every item gets an id, frequent or not, because chance depends on all that a basket holds.
--   $nodes     the rows of nodes or leaves
--   $segments  the numbered segments, with their numbers of baskets
--   $frequent  the frequent items, which keep their ids
WITH in_segments AS (
    SELECT segment_no, node.*
    FROM $nodes AS node
    JOIN $segments AS segment ON node.segment IS NOT DISTINCT FROM segment.segment
)
SELECT CAST(row_number() OVER (ORDER BY frequent.id ASC NULLS LAST, segment_no ASC, item ASC) AS INTEGER) AS id, node.*
FROM in_segments AS node
LEFT JOIN $frequent AS frequent USING (segment_no, item);
