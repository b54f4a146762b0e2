-- The candidate join and its subset prune.
-- Join: two itemsets a and b with the same parent give the candidate "a plus b's last item".
-- Prune: leave out each of a's items in turn; what remains must be frequent too.
-- Pairs in which a or b is in all of the parent's baskets are left to count_candidates.sql.
WITH joined AS (
    SELECT a.no AS a, b.no AS b, b.last, a.count, a.free, a.subset_keys
    FROM (
        SELECT
            no, parent, last, count, free,
            list_transform(list_select((SELECT key_by_id FROM $dictionary), ids), lambda item: xor(key, item))
                AS subset_keys
        FROM $parents
        WHERE count < parent_count AND $in_chunk
    ) AS a
    JOIN $level AS b ON a.parent = b.parent AND b.last < a.last
    WHERE b.count < b.parent_count
)
SELECT
    a,
    b,
    any_value(candidate.last) AS last,
    min(least(candidate.count, subset.count)) AS least_subset_count,
    bool_and(candidate.free AND subset.free) AS subsets_free
FROM (SELECT * EXCLUDE (subset_keys), unnest(subset_keys) AS parent_key FROM joined) AS candidate
JOIN $level AS subset USING (parent_key, last)
GROUP BY a, b
HAVING count(*) = $size
