-- Returns are no purchases. A line without a quantity is a purchase.

-- name: first_doubtful_quantity
-- One row whose quantity is not plainly above zero. Most sources have none, and need no further step.
--   $rows  the rows that meet `where`, with `quantity` as a number or as text
SELECT 1 FROM $rows WHERE quantity IS NOT NULL AND (TRY_CAST(quantity AS DOUBLE) > 0) IS NOT TRUE LIMIT 1;

-- name: with_quantities
-- The rows with their quantity as a number.
--   $rows      the rows that meet `where`
--   $quantity  that number
SELECT * REPLACE (CAST($quantity AS DOUBLE) AS quantity) FROM $rows;

-- name: return_counts
-- How many rows are no purchases, how many of those are returns, and how many rows there are.
--   $rows  the rows of `with_quantities`
SELECT count(*) FILTER (quantity <= 0), count(*) FILTER (quantity < 0), count(*) FROM $rows;

-- name: purchases
-- The rows that are purchases.
--   $rows  the rows of `with_quantities`
SELECT * FROM $rows WHERE (quantity > 0) IS NOT FALSE;

-- name: rows_of_returned_items
-- The returns of known buyers, and each one's buyer's purchases of the same item and quantity.
--   $rows  the rows of `with_quantities`, with `customer` and the time
SELECT line.*
FROM $rows AS line
SEMI JOIN (SELECT DISTINCT customer, item, -quantity AS quantity FROM $rows WHERE quantity < 0) AS returned
    ON line.customer = returned.customer AND line.item = returned.item AND abs(line.quantity) = returned.quantity;

-- name: judged_purchases
-- Those purchases, each with whether a return cancels it. A return cancels the latest earlier purchase that is left.
-- So a purchase is cancelled if the buyer later holds fewer such purchases than just after making it.
-- At one moment, as where only the day is known, purchases come before returns. A purchase without a time stands.
--   $rows  the rows of `rows_of_returned_items`
--   $time  a row's time as a TIMESTAMP
WITH timed AS (
    SELECT *, $time AS moment FROM $rows
),
ordered AS (
    SELECT *, row_number() OVER (ORDER BY moment ASC, quantity DESC, segment ASC, basket ASC) AS place
    FROM timed
    WHERE moment IS NOT NULL
),
balances AS (
    SELECT *, sum(sign(quantity)) OVER (PARTITION BY customer, item, abs(quantity) ORDER BY place ASC) AS held
    FROM ordered
),
judged AS (
    SELECT *, min(held) OVER (PARTITION BY customer, item, abs(quantity) ORDER BY place DESC) < held AS is_cancelled
    FROM balances
)
SELECT * EXCLUDE (moment, place, held) FROM judged WHERE quantity > 0
UNION ALL
SELECT * EXCLUDE (moment), FALSE AS is_cancelled FROM timed WHERE quantity > 0 AND moment IS NULL;

-- name: cancelled_purchases
-- The purchases that a return cancels.
--   $judged  the rows of `judged_purchases`
SELECT segment, basket, customer, item, quantity FROM $judged WHERE is_cancelled;

-- name: uncancelled
-- The purchases that stand. A basket may have two equal lines of which one is cancelled, so the other is put back.
--   $purchases  the rows of `purchases`
--   $judged, $cancelled  the rows of `judged_purchases` and `cancelled_purchases`
SELECT line.*
FROM $purchases AS line
ANTI JOIN $cancelled AS gone
    ON (line.basket = gone.basket AND line.item = gone.item AND line.quantity = gone.quantity)
    AND line.customer = gone.customer AND line.segment IS NOT DISTINCT FROM gone.segment
UNION ALL
SELECT line.* EXCLUDE (is_cancelled)
FROM $judged AS line
SEMI JOIN $cancelled AS gone
    ON (line.basket = gone.basket AND line.item = gone.item AND line.quantity = gone.quantity)
    AND line.customer = gone.customer AND line.segment IS NOT DISTINCT FROM gone.segment
WHERE NOT is_cancelled;
