-- Each basket's best offers of items that it lacks.
WITH offered AS (
    SELECT basket_no, id, min(priority) AS priority
    FROM $hits
    JOIN $offers USING (node)
    -- An offer further down its antecedent's list is beaten by n that the basket lacks.
    WHERE place_in_node <= $n + (SELECT max(items) FROM (SELECT count(*) AS items FROM $held GROUP BY basket_no))
    GROUP BY basket_no, id
)
SELECT basket_no, priority, row_number() OVER (PARTITION BY basket_no ORDER BY priority ASC) AS rank
FROM offered
ANTI JOIN $held USING (basket_no, id)
QUALIFY rank <= $n
