-- How many different items occur in the result.
SELECT count(DISTINCT $exact_item) FROM (SELECT unnest($items) AS item FROM $main)
