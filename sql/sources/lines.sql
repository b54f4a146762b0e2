-- From a source's rows to its lines: one row for each item of a basket.

-- name: rows
-- The source's rows that meet `where`, under the column names that all later steps use.
--   $source                            the user's table, or what was read of a file or frame
--   $where                             the user's condition as a clause; no step here could hide a table from it
--   $segment, $basket, $item, $weight  expressions on a row of the source
--   $carried                           any further columns, each with its name
SELECT
    $segment AS segment,
    $basket AS basket,
    $item AS item,
    $weight AS weight,
    $carried
FROM (SELECT * FROM $source $where);

-- name: in_subsets
-- Each row once for each subset that it is in. Its group is that subset, together with any value of `by`.
--   $rows  the rows of `rows`, with a list of the subsets' names, in which NULL stands for one that the row is not in
SELECT * EXCLUDE (subset) REPLACE ({'value': "by", 'subset': subset} AS "by")
FROM (SELECT * EXCLUDE (subsets), unnest(subsets) AS subset FROM $rows)
WHERE subset IS NOT NULL;

-- name: lines
-- The rows that have a basket key. A row without one belongs to no basket.
--   $rows  the rows of `rows`
SELECT * FROM $rows WHERE basket IS NOT NULL;

-- name: bad_weight
-- One basket whose weight is not a single whole number, and what is wrong with it.
--   $lines  the lines so far
--   $most   the largest weight that can be counted with
SELECT
    CAST(basket AS VARCHAR),
    CASE
        WHEN count(weight) < count(*) THEN 'NULL'
        WHEN min(weight) <> max(weight) THEN 'differs'
        WHEN min(weight) < 0 THEN 'which is negative'
        WHEN min(weight) <> floor(min(weight)) THEN 'which is fractional'
        WHEN min(weight) > $most THEN 'which is too large'
    END AS fault,
    min(weight),
    max(weight)
FROM $lines
GROUP BY segment, basket
HAVING fault IS NOT NULL
ORDER BY basket ASC
LIMIT 1;

-- name: weighted
-- The lines with their weights as BIGINT, without the baskets of weight 0.
--   $lines  the lines so far
SELECT * REPLACE (CAST(weight AS BIGINT) AS weight) FROM $lines WHERE weight > 0;

-- name: spellings
-- Each spelling, with the commonest one that equals it apart from letter case. A tie goes to the one that sorts first.
--   $lines   the lines so far
--   $column  the item, or one of its ancestors
SELECT spelling, first(spelling) OVER (PARTITION BY lower(spelling) ORDER BY lines DESC, spelling ASC) AS commonest
FROM (SELECT $column AS spelling, sum(weight) AS lines FROM $lines WHERE $column IS NOT NULL GROUP BY ALL);

-- name: respelled
-- The lines, with one spelling for each name.
--   $lines      the lines so far
--   $column     the item, or one of its ancestors
--   $spellings  the rows of `spellings`
SELECT line.* REPLACE (known.commonest COLLATE "binary" AS $column)
FROM $lines AS line
LEFT JOIN $spellings AS known ON line.$column = known.spelling;

-- name: large_baskets
-- The baskets with more distinct items than the limit. Rows are counted first, which cheaply rules out most baskets.
--   $lines  the lines so far
--   $limit  max_basket_size
--   $group  the column that holds the value of `by`, or NULL
SELECT segment, basket, $group AS group_value
FROM $lines AS line
SEMI JOIN (
    SELECT basket FROM $lines GROUP BY basket HAVING count(item) > $limit
) AS long USING (basket)
GROUP BY ALL
HAVING count(DISTINCT item) > $limit;

-- name: without_baskets
-- The lines of all baskets but the given ones.
--   $lines    the lines so far
--   $baskets  the rows of `large_baskets`
--   $group    the column that holds the value of `by`, or NULL
SELECT line.*
FROM $lines AS line
ANTI JOIN $baskets AS gone
    ON line.basket = gone.basket
    AND line.segment IS NOT DISTINCT FROM gone.segment
    AND $group IS NOT DISTINCT FROM gone.group_value;

-- name: lines_without_amount
-- The number of lines that have an item, but whose amount is NULL, NaN or infinite.
--   $lines  the lines so far
SELECT count(item) FROM $lines WHERE amount IS NULL OR NOT isfinite(CAST(amount AS DOUBLE));

-- name: finite_amounts
-- The lines, with NULL for an amount that is NaN or infinite.
--   $lines  the lines so far
SELECT * REPLACE (CASE WHEN isfinite(CAST(amount AS DOUBLE)) THEN amount END AS amount) FROM $lines;

-- name: with_ancestors
-- Each line once for its item and once for each ancestor.
--   $lines      the lines so far, with a column for each ancestor
--   $ancestors  the ancestors' columns
--   $nodes      a list of the item and its ancestors
--   $depth      the number of levels
SELECT
    * EXCLUDE (item, $ancestors),
    unnest($nodes) COLLATE "binary" AS item,
    unnest(range($depth + 1)) > 0 AS is_ancestor,
    $nodes AS lineage
FROM $lines;

-- name: same_row_pairs
-- Each pair of items or ancestors that stand on one row of the source. A rule between such a pair, such as "milk ->
-- category=dairy", says nothing.
--   $lines      the lines so far, with a column for each ancestor
--   $ancestors  the ancestors' columns
--   $nodes      a list of the item and its ancestors
WITH row_nodes AS (
    SELECT segment, $nodes AS nodes FROM (SELECT DISTINCT segment, item, $ancestors FROM $lines)
)
SELECT segment, item COLLATE "binary" AS item, unnest(nodes) COLLATE "binary" AS other
FROM (SELECT segment, nodes, unnest(nodes) AS item FROM row_nodes);

-- name: with_attributes
-- The lines, and one more for each attribute of a basket. An attribute is marked as an ancestor, because neither adds
-- to a basket's size. It stands for no product, and so has no lineage.
--   $lines                 the rows of `with_ancestors`, with a column for each attribute
--   $columns, $attributes  those columns, and a list of them
--   $of_basket             the columns that describe a basket rather than a line
SELECT * REPLACE (item COLLATE "binary" AS item)
FROM (
    SELECT * EXCLUDE ($columns) FROM $lines
    UNION ALL BY NAME
    SELECT DISTINCT *, true AS is_ancestor
    FROM (SELECT $of_basket, unnest($attributes) COLLATE "binary" AS item FROM $lines)
    WHERE item IS NOT NULL
);

-- name: first_keys
-- The distinct values, as text, that a key has in the first rows.
--   $rows, $key  the rows of `rows`, and their item, their basket or a part of it
SELECT DISTINCT CAST(key AS VARCHAR) AS text FROM (SELECT $key AS key FROM $rows LIMIT 1000) WHERE key IS NOT NULL ORDER BY text ASC;
