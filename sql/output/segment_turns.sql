-- Segments take turns, largest first. Small ones wait until the others run out: their lifts are mostly chance.
baskets < $small ASC,
row_number() OVER (PARTITION BY $segment ORDER BY $best_first) ASC,
baskets DESC,
$segment ASC NULLS LAST,
