-- The rank of each code, or 0 if its item cannot be frequent.
SELECT coalesce(rank, 0) FROM $codes LEFT JOIN $items USING (segment_no, item) ORDER BY code ASC
