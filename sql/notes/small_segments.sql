-- Segments in which no item reaches min_count.
SELECT CAST(segment AS VARCHAR) FROM $segments ANTI JOIN $items USING (segment_no) ORDER BY segment_no ASC
