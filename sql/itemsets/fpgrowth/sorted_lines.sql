-- A basket's lines side by side. The tree sorts each basket and drops its repeats.
SELECT $columns FROM $lines ORDER BY basket ASC
