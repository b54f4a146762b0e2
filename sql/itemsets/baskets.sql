-- Each basket as the ascending list of its items' ranks. Sorting puts repeats side by side, to be dropped.
SELECT basket, list_filter(sorted, lambda rank, place: place = 1 OR rank <> sorted[place - 1]) AS ranks, weight
FROM (
    SELECT basket, list_sort(list(rank), 'ASC') AS sorted, CAST(any_value(weight) AS BIGINT) AS weight
    FROM $lines
    GROUP BY basket
)
