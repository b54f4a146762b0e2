-- The share of what was found that would not be frequent without the giant baskets, judged on a fixed sample.
WITH sample AS MATERIALIZED (
    SELECT row_number() OVER () AS number, ids, count
    FROM (FROM ($found) WHERE len(ids) > 1 ORDER BY hash(ids) ASC LIMIT 200)
),
holder AS (
    SELECT number, part.count, item.segment_no, giant.basket, giant.weight
    FROM (SELECT number, count, len(ids) AS size, unnest(ids) AS id FROM sample) AS part
    JOIN $items AS item USING (id)
    JOIN $giants AS giant ON giant.item = item.item AND giant.segment IS NOT DISTINCT FROM item.segment
    GROUP BY ALL
    HAVING count(*) = any_value(size)
),
left_out AS (
    SELECT segment, sum(weight) AS baskets FROM (SELECT DISTINCT segment, basket, weight FROM $giants) GROUP BY segment
),
resting AS (
    SELECT number
    FROM (SELECT number, segment_no, any_value(count) - sum(weight) AS count FROM holder GROUP BY ALL) AS remaining
    JOIN $segments AS segment USING (segment_no)
    JOIN left_out ON left_out.segment IS NOT DISTINCT FROM segment.segment
    WHERE remaining.count < greatest($min_count, $min_support * (segment.baskets - left_out.baskets))
)
SELECT count(*)::DOUBLE / (SELECT greatest(count(*), 1) FROM sample)::DOUBLE FROM resting
