-- The source is given by its name, as text.
SELECT * FROM sqlrules_mine('{{ ref("order_lines") }}', 'order_id', 'product', min_support := 0.01, min_lift := 2)
