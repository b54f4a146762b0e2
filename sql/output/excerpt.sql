-- Which rows `print(result)` shows. Rows come from `own_rows` in excerpt.py, and so always have a `segment`.

-- name: segments_with_rules
-- The segments that have one of these rules, each with its N.
--   $run, $rules  the result's tables
--   $segment      a row's segment
SELECT run.segment, run.baskets
FROM (SELECT $segment AS segment, baskets FROM $run) AS run
SEMI JOIN (SELECT DISTINCT $segment AS segment FROM $rules) AS rule ON run.segment IS NOT DISTINCT FROM rule.segment;

-- name: largest_segments
-- The segments with the most baskets, numbered from 1.
--   $segments, $most  from `segments_with_rules`, and how many
SELECT row_number() OVER (ORDER BY baskets DESC, segment ASC NULLS LAST) AS place, baskets, segment
FROM $segments
QUALIFY place <= $most;

-- name: in_segment
-- Whether a row belongs to one of the largest segments.
--   $segments, $place  from `largest_segments`, and which one
segment IS NOT DISTINCT FROM (SELECT segment FROM $segments WHERE place = $place);

-- name: evidence
-- How clearly a count is above chance: half its Poisson deviance, negative below chance. Lift alone would put rare
-- coincidences first, and leverage the best sellers. This is `deviance` of chance/fisher.py in SQL, so that DuckDB can
-- pick the best rules without handing all of them to NumPy.
--   $lift  count / the count that chance gives
sign($lift - 1) * count * (ln($lift) - 1 + 1 / $lift);

-- name: sole_consequent
-- The consequent as text, if all rules have the same one.
--   $rules  the result's rules
SELECT CAST(consequent AS VARCHAR[])
FROM (SELECT consequent FROM $rules LIMIT 1) AS one
WHERE NOT EXISTS (
    FROM $rules AS other WHERE encode(CAST(other.consequent AS VARCHAR)) <> encode(CAST(one.consequent AS VARCHAR))
);

-- name: holds_none
-- Whether a rule has none of some items. They are compared as bytes, which no collation can make equal.
--   $items  a list of texts
NOT list_has_any(
    list_transform(CAST(antecedent || consequent AS VARCHAR[]), lambda item: encode(item)),
    list_transform(CAST($items AS VARCHAR[]), lambda item: encode(item))
);

-- name: best_rows
-- The first rows in an order, of those that meet a condition.
--   $rows, $wanted, $most  some rows, a condition on them, and how many to keep
--   $order, $cells         how to sort them, and what to give of each
SELECT $cells FROM (FROM $rows WHERE $wanted ORDER BY $order LIMIT $most);
