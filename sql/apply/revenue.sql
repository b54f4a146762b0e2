-- `revenue`: a rule touches the lines of its items, in the baskets that hold the whole rule.

-- name: touched_items
--   $hits                a chunk's
--   $rule_nodes, $nodes  of the trie
WITH whole_rules AS (
    SELECT node, ids FROM $nodes SEMI JOIN $rule_nodes ON node = whole_node
)
SELECT DISTINCT basket_no, id FROM (SELECT basket_no, unnest(ids) AS id FROM $hits JOIN whole_rules USING (node));

-- name: touched_lines
-- With levels, a line stands once for its item and once for each ancestor. Any one that is touched speaks for it.
--   $touched  touched_items, of all chunks
--   $items    numbered
--   $lines    lines_in_baskets
WITH touched_keys AS (
    SELECT basket_no, key FROM $touched JOIN $items USING (id)
),
by_node AS (
    SELECT basket_no, lineage, count(*) AS lines, sum(amount) AS amount
    FROM $lines
    SEMI JOIN touched_keys USING (basket_no, key)
    GROUP BY basket_no, lineage, key, is_ancestor
),
by_lineage AS (
    SELECT basket_no, max(lines) AS lines, max(amount) AS amount FROM by_node GROUP BY basket_no, lineage
)
SELECT basket_no, sum(lines) AS lines, sum(amount) AS amount FROM by_lineage GROUP BY basket_no;

-- name: revenue
-- A row for each mined segment and group. Sums are made in the amount's own type, and end as DOUBLE.
--   $touched                      touched_lines
--   $lines                        lines_in_baskets
--   $baskets, $groups, $segments  numbered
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
--   $sums  revenue
SELECT * FROM $sums ORDER BY segment_no ASC, group_no ASC;
