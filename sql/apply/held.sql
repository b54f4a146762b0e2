-- The lines whose item some rule has. They are sorted, so that a chunk of baskets reads only its own.
SELECT basket_no, id, amount
FROM ($lines) AS line
JOIN $items AS item ON line.key = item.key AND line.segment_no = item.segment_no
JOIN $baskets AS basket ON line.basket = basket.basket AND line.segment_no = basket.segment_no AND $same_group
ORDER BY basket_no ASC
