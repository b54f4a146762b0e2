-- What to offer one cart: the steps around the query in query.sql.

-- name: with_spellings
-- A cart's items, and the spellings that they were mined under.
--   $cart, $catalogue  the cart's items and the mined ones, each in the column `item`
SELECT item FROM $cart
UNION ALL
SELECT item FROM $catalogue WHERE lower(item) IN (SELECT lower(item) FROM $cart);

-- name: with_ancestors
-- A cart's items, and their ancestors.
--   $cart    the cart's items
--   $levels  the result's table of items and their ancestors
--   $item    the column `item`, in the form in which it is compared
SELECT item FROM $cart
UNION ALL
SELECT ancestor FROM $levels WHERE $item IN (SELECT $item FROM $cart);

-- name: cart_list
-- A cart's items as one list.
--   $cart  the cart's items
(SELECT list(item) FROM $cart WHERE item IS NOT NULL);

-- name: allowed_offers
-- The offers that `only` allows.
--   $offers      the rows of sqlrules_offers in query.sql
--   $is_allowed  whether `only` allows an item
SELECT * FROM $offers WHERE $is_allowed;

-- name: with_best_sellers
-- The offers, and best sellers that the cart lacks. These have NULL measures, so they come last, by `place`.
--   $offers, $cart  the rules' offers, and the cart's items
--   $best_sellers   the rows of best_sellers in assortment.sql
--   $columns        the columns of a best seller that an offer has too
--   $in_segment     whether a row's segment was asked for
--   $n              the number of offers for each segment
SELECT * FROM $offers
UNION ALL BY NAME
SELECT $columns
FROM $best_sellers
ANTI JOIN $cart USING (item)
WHERE $in_segment AND place <= $n + (SELECT count(*) FROM $cart);

-- name: segment_names
-- The mined segments as text, for an error message.
--   $run  the run table
SELECT CAST(segment AS VARCHAR) FROM $run ORDER BY segment ASC NULLS LAST;

-- name: mined_items
-- Every item that the mined source had.
--   $run  the run table
SELECT unnest(catalogue) AS item FROM $run;

-- name: known_items
-- The cart's items, as typed, that are in the catalogue.
--   $cart       the cart's items, as text (typed) and in the items' type (item)
--   $catalogue  the rows of mined_items
--   $item       the column `item`, in the form in which it is compared
SELECT typed FROM $cart WHERE $item IN (SELECT $item FROM $catalogue);

-- name: items_labelled
-- The items that have a given label, as text.
--   $labels, $text  the result's table of labels, and the label to look for
SELECT DISTINCT CAST(item AS VARCHAR) AS text FROM $labels WHERE label = $text ORDER BY text ASC;
