-- Themes and substitutes: from the pairs that Python has judged to the rows that are stored.

-- name: segment_baskets
-- The number of baskets of each segment, in the order of segment_no.
--   $segments  the source's segments
SELECT baskets FROM $segments ORDER BY segment_no ASC;

-- name: usable_items
-- The ids of the items that are not excluded.
--   $items        all items
--   $is_excluded  a condition on `item`
SELECT id FROM $items WHERE NOT $is_excluded ORDER BY id ASC;

-- name: members
-- The items of each theme. Themes are numbered through all segments, and a lower `place` is more central.
--   $members  rows of (theme_no, place, id)
--   $items    all items
SELECT theme_no, place, segment, item FROM $members JOIN $items USING (id);

-- name: member_lines
-- The lines of the items that are in a theme.
--   $lines, $members  the source's lines, and the rows of `members`
SELECT theme_no, place, basket, amount, weight
FROM $lines AS line
JOIN $members AS member ON member.item = line.item AND member.segment IS NOT DISTINCT FROM line.segment;

-- name: member_amounts
-- Each member's amount in the baskets that hold two or more items of its theme. The report shows these too.
--   $lines  rows like those of member_lines
WITH baskets_with_two AS (
    SELECT theme_no, basket FROM $lines GROUP BY theme_no, basket HAVING min(place) < max(place)
)
SELECT theme_no, place, sum(amount * weight) AS amount
FROM $lines
SEMI JOIN baskets_with_two USING (theme_no, basket)
GROUP BY theme_no, place;

-- name: theme_amounts
-- Each theme's amount, which is the sum of its members' amounts.
--   $amounts  member_amounts
SELECT theme_no, CAST(coalesce(sum(amount), 0) AS DOUBLE) AS amount FROM $amounts GROUP BY theme_no;

-- name: no_amounts
-- No rows, in place of theme_amounts where no amount was asked for.
SELECT 0::BIGINT AS theme_no, 0::DOUBLE AS amount WHERE false;

-- name: themes
-- The rows that are stored, one for each theme.
--   $members  the rows of `members`
--   $figures  each theme's number of baskets, and the counts and p-value of its first two items
--   $amounts  theme_amounts
WITH listed AS (
    SELECT theme_no, segment, list(item ORDER BY place ASC) AS items FROM $members GROUP BY theme_no, segment
)
SELECT
    segment,
    CAST(row_number() OVER (PARTITION BY segment ORDER BY theme_no ASC) AS INTEGER) AS theme,
    items,
    CAST(len(items) AS INTEGER) AS size,
    baskets,
    count,
    expected_count,
    count::DOUBLE / expected_count AS adjusted_lift,
    p_value,
    amount
FROM listed
JOIN $figures USING (theme_no)
LEFT JOIN $amounts USING (theme_no)
ORDER BY theme_no ASC;

-- name: grouped_items
-- Each item with its usual values of `within`, which are numbered through all segments. A value that only a few
-- miscoded lines have is left out.
--   $values       rows of (segment, item, value, lines)
--   $items        all items
--   $is_excluded  a condition on `item`
WITH usual_values AS (
    SELECT * FROM $values WHERE NOT $is_excluded QUALIFY 2 * lines >= max(lines) OVER (PARTITION BY segment, item)
)
SELECT id, item.segment, item.item, value, dense_rank() OVER (ORDER BY segment_no ASC, value ASC) AS group_no
FROM usual_values AS valued
JOIN $items AS item ON item.item = valued.item AND item.segment IS NOT DISTINCT FROM valued.segment;

-- name: group_members
-- The item ids of each group.
--   $groups  grouped_items
SELECT id, group_no FROM $groups;

-- name: substitutes
-- The rows that are stored, one for each pair. Two items that share several values stand once, under the first.
--   $pairs, $groups  the significant pairs, and grouped_items
SELECT
    one.segment,
    one.item,
    two.item AS other,
    one.value AS group_value,
    pair.*,
    count::DOUBLE / expected_count AS adjusted_lift
FROM $pairs AS pair
JOIN $groups AS one ON one.id = pair.id
JOIN $groups AS two ON two.id = pair.other_id AND two.group_no = one.group_no
QUALIFY row_number() OVER (PARTITION BY pair.id, pair.other_id ORDER BY one.group_no ASC) = 1
ORDER BY p_value ASC, pair.id ASC, pair.other_id ASC;
