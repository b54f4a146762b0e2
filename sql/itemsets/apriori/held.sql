-- A row of holdings lists the children of one parent that one basket holds, in ascending order.
-- Here each of them, a, meets the siblings before it.
SELECT a, held[:place - 1] AS earlier, weight
FROM (SELECT held, unnest(held) AS a, unnest(range(1, len(held) + 1)) AS place, weight FROM $holdings)
WHERE place > 1
