-- One step down the trie: the children of the nodes reached so far, where the basket holds the child's item.
SELECT basket_no, node
FROM (
    SELECT basket_no, edge.node, id
    FROM $hits AS hit
    JOIN $edges AS edge ON edge.parent = hit.node AND depth = $depth
) AS step
SEMI JOIN $held AS held ON (held.basket_no << 31) + held.id = (step.basket_no << 31) + step.id
