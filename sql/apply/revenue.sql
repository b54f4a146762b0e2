-- `revenue`: a rule touches the lines of its items, in the baskets that hold the whole rule.

-- name: touched_items
-- Each row is a basket and an item of a rule that the basket holds whole.
--   $hits        the trie nodes that each basket of one chunk holds
--   $rule_nodes  the trie nodes at which each rule's itemsets end
--   $nodes       the trie's nodes, with their item ids
WITH whole_rules AS (
    SELECT node, ids FROM $nodes SEMI JOIN $rule_nodes ON node = whole_node
)
SELECT DISTINCT basket_no, id FROM (SELECT basket_no, unnest(ids) AS id FROM $hits JOIN whole_rules USING (node));

-- name: touched_lines
-- Each row has the number and amount of a basket's touched lines. With levels, a line appears once for its item and
-- once for each ancestor, and counts once if any of those is touched.
--   $touched  the rows of touched_items, from all chunks
--   $items    the numbered items of the rules
--   $lines    all lines of the numbered baskets
WITH touched_keys AS (
    SELECT basket_no, key FROM $touched JOIN $items USING (id)
),
by_node AS (
    SELECT basket_no, lineage, count(*) AS lines, sum(amount) AS amount
    FROM $lines
    SEMI JOIN touched_keys USING (basket_no, key)
    WHERE lineage IS NOT NULL  -- An attribute is no line of a sale.
    GROUP BY basket_no, lineage, key, is_ancestor
),
by_lineage AS (
    SELECT basket_no, max(lines) AS lines, max(amount) AS amount FROM by_node GROUP BY basket_no, lineage
)
SELECT basket_no, sum(lines) AS lines, sum(amount) AS amount FROM by_lineage GROUP BY basket_no;

-- name: revenue
-- Each row has the sums of one mined segment and group. They are made in the amount's own type, and end as DOUBLE.
--   $touched   the rows of touched_lines
--   $lines     all lines of the numbered baskets
--   $baskets   the numbered baskets
--   $groups    the numbered groups of baskets
--   $segments  the numbered segments that were mined
WITH of_rules AS (
    SELECT segment_no, group_no, sum(weight) AS baskets, sum(lines * weight) AS lines, sum(amount * weight) AS amount
    FROM $touched
    JOIN $baskets USING (basket_no)
    GROUP BY segment_no, group_no
),
of_all AS (
    SELECT segment_no, group_no, sum(amount * weight) AS total FROM $lines WHERE NOT is_ancestor GROUP BY ALL
)
SELECT
    segment_no,
    group_no,
    segment,
    group_value,
    CAST(coalesce(baskets, 0) AS BIGINT) AS baskets,
    CAST(coalesce(lines, 0) AS BIGINT) AS lines,
    CAST(coalesce(amount, 0) AS DOUBLE) AS amount,
    CAST(coalesce(total, 0) AS DOUBLE) AS total
FROM $segments
CROSS JOIN $groups
LEFT JOIN of_rules USING (segment_no, group_no)
LEFT JOIN of_all USING (segment_no, group_no);

-- name: in_order
-- The sums are sorted by segment and group.
--   $sums  the rows of revenue
SELECT * FROM $sums ORDER BY segment_no ASC, group_no ASC;
