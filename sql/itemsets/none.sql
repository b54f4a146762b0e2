-- The table in which both engines end, with no rows.
SELECT 0 AS segment_no, 0::BIGINT AS key, []::INTEGER[] AS ids, 0::BIGINT AS count WHERE false
