-- The paths that each basket enters.
SELECT basket_no, node FROM $held JOIN $edges USING (id) WHERE depth = 1
