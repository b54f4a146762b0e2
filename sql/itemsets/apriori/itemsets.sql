-- All levels, in the form in which both engines end.
SELECT segment_no, key, list_sort(ids, 'ASC') AS ids, $count AS count
FROM ($levels)
