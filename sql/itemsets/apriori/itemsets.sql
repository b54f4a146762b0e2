-- All levels, in the form in which both engines end.
SELECT segment_no, key, ids, $count AS count
FROM ($levels)
