-- What to offer one cart: the steps around the query in query.sql.

-- name: with_spellings
-- A cart's items, and the spellings that they were mined under.
--   $cart       item
--   $catalogue  the result's
SELECT item FROM $cart
UNION ALL
SELECT item FROM $catalogue WHERE lower(item) IN (SELECT lower(item) FROM $cart);

-- name: with_ancestors
-- A cart holds its items' ancestors too.
--   $cart    item
--   $levels  the result's
--   $item    what two spellings of an item have in common
SELECT item FROM $cart
UNION ALL
SELECT ancestor FROM $levels WHERE $item IN (SELECT $item FROM $cart);

-- name: cart_list
--   $cart  item
(SELECT list(item) FROM $cart WHERE item IS NOT NULL);

-- name: allowed_offers
--   $offers
--   $is_allowed  whether `only` allows an item
SELECT * FROM $offers WHERE $is_allowed;

-- name: with_best_sellers
-- Best sellers that the cart lacks, as offers without a rule. Their measures are NULL, so they come last, by `place`.
--   $offers, $best_sellers, $cart
--   $columns     those of a best seller that an offer has
--   $in_segment  whether its segment was asked for
--   $n           offers for each segment
SELECT * FROM $offers
UNION ALL BY NAME
SELECT $columns
FROM $best_sellers
ANTI JOIN $cart USING (item)
WHERE $in_segment AND place <= $n + (SELECT count(*) FROM $cart);

-- name: segment_names
--   $run  the run table
SELECT CAST(segment AS VARCHAR) FROM $run ORDER BY segment ASC NULLS LAST;

-- name: mined_items
-- Every item that the mined source had.
--   $run  the run table
SELECT unnest(catalogue) AS item FROM $run;

-- name: known_items
-- The cart's items, as typed, that are in the catalogue.
--   $cart       typed, item
--   $catalogue
--   $item       as in with_ancestors
SELECT typed FROM $cart WHERE $item IN (SELECT $item FROM $catalogue);

-- name: items_labelled
--   $labels, $text
SELECT DISTINCT CAST(item AS VARCHAR) AS text FROM $labels WHERE label = $text ORDER BY text ASC;
