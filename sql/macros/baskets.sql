-- From lines to integer baskets, by the blocks of transactions/. Only what Python would decide stands here.

-- name: segment
-- The segment of a line, or a constant that DuckDB need not read.
CASE WHEN segment_column IS NOT NULL THEN segment END;

-- name: same_segment
-- Whether the rows `line` and `other` are in the same segment.
(segment_column IS NULL OR line.segment IS NOT DISTINCT FROM other.segment);

-- name: item_text
-- The text from which an item's key is made.
--   $moment, $other  that text for a TIMESTAMPTZ, and for any other type
CASE typeof(item)
    WHEN 'TIMESTAMP WITH TIME ZONE' THEN $moment
    ELSE $other
END;
