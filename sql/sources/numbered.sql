-- Each row with its position. A window without an order runs on one thread, in the order of the rows.
SELECT *, row_number() OVER () AS $position FROM $source
