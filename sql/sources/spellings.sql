-- For each spelling, the commonest one that differs from it only in letter case. Of equally common ones, the first.
SELECT spelling, first(spelling) OVER (PARTITION BY lower(spelling) ORDER BY lines DESC, spelling ASC) AS commonest
FROM (SELECT $column AS spelling, sum(weight) AS lines FROM $lines WHERE $column IS NOT NULL GROUP BY ALL)
