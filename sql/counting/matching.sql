-- Walking baskets down the trie, a chunk of them at a time. A hit is a basket and a node whose itemset it holds.

-- name: chunk_lines
-- A row for each item of each basket of the chunk. A repeated line counts once for support, and in full for the amount.
--   $lines         numbered_lines
--   $first, $last  the numbers of the chunk's first and last basket
SELECT basket_no, id, sum(amount) AS amount
FROM $lines
WHERE basket_no BETWEEN $first AND $last
GROUP BY basket_no, id;

-- name: first_hits
-- The paths that each basket enters.
--   $lines, $edges  chunk_lines, and the trie's edges
SELECT basket_no, node FROM $lines JOIN $edges USING (id) WHERE depth = 1;

-- name: next_hits
-- One step down: the children of the nodes reached so far, where the basket holds the child's item.
--   $hits           the hits at the depth above
--   $lines, $edges  chunk_lines, and the trie's edges
--   $depth          the depth of the children
WITH children AS (
    SELECT basket_no, edge.node, id
    FROM $hits AS hit
    JOIN $edges AS edge ON edge.parent = hit.node AND depth = $depth
)
SELECT basket_no, node
FROM children AS child
-- The join has one key. Given two, DuckDB may first pair every basket with every other that has the item.
SEMI JOIN $lines AS line ON (line.basket_no << 31) + line.id = (child.basket_no << 31) + child.id;

-- name: chunk_baskets
-- The baskets of one chunk.
--   $baskets       numbered_baskets
--   $first, $last  the numbers of the chunk's first and last basket
SELECT * FROM $baskets WHERE basket_no BETWEEN $first AND $last;

-- name: hit_weights
-- What each basket adds to the count of each itemset that it holds.
--   $hits, $baskets  the chunk's hits and baskets
SELECT group_no, node, weight AS total FROM $hits JOIN $baskets USING (basket_no);

-- name: hit_amounts
-- What each basket adds to the amount of each item of each itemset that it holds, for each time that it occurred.
--   $hits, $baskets, $lines  the chunk's hits, baskets and lines
--   $nodes                   the trie's nodes
WITH hit_items AS (
    SELECT basket_no, node, unnest(ids) AS id FROM $hits JOIN $nodes USING (node)
)
SELECT group_no, node, id, amount * weight AS total
FROM hit_items
JOIN $lines USING (basket_no, id)
JOIN $baskets USING (basket_no);

-- name: running_totals
-- The sum of `total` for each value of the other columns.
--   $rows  some keys, and a total
SELECT * EXCLUDE (total), sum(total) AS total FROM $rows GROUP BY ALL;
