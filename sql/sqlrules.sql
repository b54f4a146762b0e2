-- Table macros for any client of DuckDB 1.5 or later: sqlrules_mine, sqlrules_itemsets, sqlrules_recommend.
-- Run this file once in a database. It replaces any macros of those names. docs/sql.md is the manual.
--
-- `sqlrules sql` puts it together from the other files in sql/, which the Python engine runs too. Edit only those.


-- DuckDB 1.4 would run out of memory while it parses the macros, and many clients parse a whole file before they run
-- any of it. So the parser itself must stop here. That of 1.4 refuses a repeated field, and prints its name. Later ones
-- leave that check until a step is used, which this one never is.
SET VARIABLE sqlrules_version_check = (
    WITH unused AS (
        SELECT NULL::STRUCT("sqlrules needs DuckDB 1.5 or later" INTEGER, "sqlrules needs DuckDB 1.5 or later" INTEGER)
    )
    SELECT true
);


-- Remove the variable that the version check has set.
RESET VARIABLE sqlrules_version_check;


-- Association rules, with the columns of the table `rules`.
--
--     FROM sqlrules_mine('sales', 'order_id', 'product', min_support := 0.01, min_confidence := 0.5);
--
-- The source is a table, view, CTE or file with one row for each item of a basket. NULL stands for the default.
--     min_support     least fraction of baskets; without min_baskets, 0.01 and 2 baskets
--     min_baskets     least number of baskets; with segment_column, 2
--     min_confidence  least confidence; 0.5
--     min_lift        least lift
--     max_length      most items in all
--     max_consequent  most items on the right side
--     segment_column  a column whose values are each mined apart
--     max_results     more itemsets or rules than this are refused; 20 million
CREATE OR REPLACE MACRO sqlrules_mine(
    source, basket_column, item_column,
    min_support := NULL, min_baskets := NULL, min_confidence := NULL, min_lift := NULL, max_length := NULL,
    max_consequent := NULL, segment_column := NULL, max_results := NULL, sqlrules_revision_2 := NULL
) AS TABLE
WITH sqlrules_needs_duckdb_1_5 AS NOT MATERIALIZED (
    -- No step reads this. DuckDB 1.4 cannot parse the type, and so stops here if its client went on after the first error.
    SELECT NULL::BIT(1)
),

sqlrules_lines AS MATERIALIZED (
    -- The source, read once. A row without a basket key belongs to no basket.
    -- Each CASE only sets a type: text then compares by its bytes, whatever the collation, and other types stay.
    SELECT
        CASE WHEN false THEN replace_type(
            replace_type(coalesce(segment, ''), NULL::VARCHAR, NULL::ENUM('')),
            NULL::ENUM(''), NULL::VARCHAR COLLATE "binary"
        ) ELSE segment END AS segment,
        CASE WHEN false THEN replace_type(
            replace_type(coalesce(basket, ''), NULL::VARCHAR, NULL::ENUM('')),
            NULL::ENUM(''), NULL::VARCHAR COLLATE "binary"
        ) ELSE basket END AS basket,
        CASE WHEN false THEN replace_type(
            replace_type(coalesce(item, ''), NULL::VARCHAR, NULL::ENUM('')),
            NULL::ENUM(''), NULL::VARCHAR COLLATE "binary"
        ) ELSE item END AS item,
        1 AS weight
    FROM (
        SELECT
            COLUMNS([coalesce(segment_column, basket_column)]) AS segment,
            COLUMNS([basket_column]) AS basket,
            COLUMNS([item_column]) AS item
        FROM query_table(source)
    )
    WHERE CASE
        WHEN ends_with(typeof(item), ']')
        THEN error('item_column ' || item_column || ' holds lists. Give a source with one item per row: unnest makes one.')
        ELSE basket IS NOT NULL
    END
),

sqlrules_options AS MATERIALIZED (
    -- The arguments, checked and with their defaults. They take new names, as a parameter hides any column of its own.
    SELECT
        coalesce((
            SELECT CASE
                WHEN typed IS NULL OR number BETWEEN 0 AND 1 THEN number
                ELSE error(format('min_confidence must be a fraction from 0 to 1 (5% is 0.05), not {}.', typed))
            END
            FROM (SELECT typed, TRY_CAST(typed AS DOUBLE) AS number FROM (SELECT CAST(min_confidence AS VARCHAR) AS typed))
        ), '0.5'::DOUBLE) AS least_confidence,
        coalesce((
            SELECT CASE
                WHEN typed IS NULL OR number >= 0 AND isfinite(number) THEN number
                ELSE error(format('min_lift must be 0 or more, not {}.', typed))
            END
            FROM (SELECT typed, TRY_CAST(typed AS DOUBLE) AS number FROM (SELECT CAST(min_lift AS VARCHAR) AS typed))
        ), 0) AS least_lift,
        least((
            SELECT CASE
                WHEN typed IS NULL OR number BETWEEN 1 AND 1e15 AND number = floor(number) THEN number
                ELSE error(format('max_consequent must be a whole number from 1 to 1e15, not {}.', typed))
            END
            FROM (SELECT typed, TRY_CAST(typed AS DOUBLE) AS number FROM (SELECT CAST(max_consequent AS VARCHAR) AS typed))
        )::BIGINT, 64) AS longest_consequent,
        coalesce(given_support, CASE WHEN given_count IS NULL THEN '0.01'::DOUBLE ELSE 0 END) AS least_support,
        coalesce(given_count, CASE WHEN given_support IS NULL OR segment_column IS NOT NULL THEN 2 ELSE 1 END) AS least_count,
        least(given_length, 64) AS depth,
        coalesce(given_results, 20000000) AS most_results
    FROM (
        SELECT
            (
                SELECT CASE
                    WHEN typed IS NULL OR number > 0 AND number <= 1 THEN number
                    ELSE error(format('min_support must be a fraction above 0 and at most 1 (5% is 0.05), not {}.', typed))
                END
                FROM (SELECT typed, TRY_CAST(typed AS DOUBLE) AS number FROM (SELECT CAST(min_support AS VARCHAR) AS typed))
            ) AS given_support,
            (
                SELECT CASE
                    WHEN typed IS NULL OR number BETWEEN 1 AND 1e15 AND number = floor(number) THEN number
                    ELSE error(format('min_baskets must be a whole number from 1 to 1e15, not {}.', typed))
                END
                FROM (SELECT typed, TRY_CAST(typed AS DOUBLE) AS number FROM (SELECT CAST(min_baskets AS VARCHAR) AS typed))
            )::BIGINT AS given_count,
            (
                SELECT CASE
                    WHEN typed IS NULL OR number BETWEEN 2 AND 1e15 AND number = floor(number) THEN number
                    ELSE error(format('max_length must be a whole number from 2 to 1e15, not {}.', typed))
                END
                FROM (SELECT typed, TRY_CAST(typed AS DOUBLE) AS number FROM (SELECT CAST(max_length AS VARCHAR) AS typed))
            )::BIGINT AS given_length,
            (
                SELECT CASE
                    WHEN typed IS NULL OR number BETWEEN 1 AND 1e15 AND number = floor(number) THEN number
                    ELSE error(format('max_results must be a whole number from 1 to 1e15, not {}.', typed))
                END
                FROM (SELECT typed, TRY_CAST(typed AS DOUBLE) AS number FROM (SELECT CAST(max_results AS VARCHAR) AS typed))
            )::BIGINT AS given_results
    )
),

basket_lengths AS NOT MATERIALIZED (
    -- Each row is a basket, with its number of lines.
    SELECT CASE WHEN segment_column IS NOT NULL THEN segment END AS segment, basket, 1 AS weight, count(item) AS lines
    FROM sqlrules_lines
    GROUP BY ALL
),

sizes AS NOT MATERIALIZED (
    -- Each row counts the baskets of one segment that have one number of lines.
    SELECT segment, lines, count(*) AS baskets, sum(weight) AS weight FROM basket_lengths GROUP BY ALL
),

segments AS NOT MATERIALIZED (
    -- Each row is a segment, numbered from 0, with its number of baskets. A source without baskets has one empty segment.
    SELECT
        CAST(row_number() OVER (ORDER BY segment ASC NULLS LAST) - 1 AS INTEGER) AS segment_no,
        segment,
        CAST(least(coalesce(sum(weight), 0), 9e18::HUGEINT) AS BIGINT) AS baskets
    FROM (SELECT 1) LEFT JOIN sizes ON true
    GROUP BY segment
),

thresholds AS MATERIALIZED (
    -- Each segment gets its `min_count`: how many baskets make an itemset frequent.
    SELECT
        *,
        greatest(least_count, list_min(list_filter(
            list_transform([-1, 0, 1], lambda step: CAST(ceil(least_support * baskets) AS BIGINT) + step),
            lambda tried: tried::DOUBLE / baskets::DOUBLE >= least_support
        ))) AS min_count
    FROM segments, sqlrules_options
),

item_counts AS NOT MATERIALIZED (
    -- Each row counts the lines of one item. Repeated lines count here, so an item that is rare now is surely infrequent.
    SELECT CASE WHEN segment_column IS NOT NULL THEN segment END AS segment, item, count(*) AS count
    FROM sqlrules_lines
    WHERE item IS NOT NULL
    GROUP BY ALL
),

item_weights AS NOT MATERIALIZED (
    -- Each item gets its count as its search weight, where the search is not pruned by item lists.
    SELECT segment, item, count, count AS weight FROM item_counts
),

items AS MATERIALIZED (
    -- The items that may be frequent, numbered in two ways: id in the order of results, rank commonest first.
    -- An item's key is the first 63 bits of the MD5 of its text. An itemset's key is the XOR of its
    -- items' keys and its segment_no, so that a subset is one XOR and one integer join away.
    SELECT
        CAST(row_number() OVER (ORDER BY segment_no ASC, item ASC) AS INTEGER) AS id,
        CAST(row_number() OVER (ORDER BY segment_no ASC, weight DESC, item ASC) AS INTEGER) AS rank,
        segment_no,
        threshold.segment,
        item,
        CAST(CAST('0x' || md5(CASE typeof(item)
            WHEN 'TIMESTAMP WITH TIME ZONE' THEN coalesce(CAST(make_timestamp(epoch_us(item::TIMESTAMPTZ)) AS VARCHAR) || '+00', CAST(item::TIMESTAMPTZ AS VARCHAR))
            ELSE CAST(item AS VARCHAR)
        END)[:16] AS UBIGINT) >> 1 AS BIGINT) AS key,
        count,
        baskets,
        baskets AS total_weight,
        CAST(min_count AS BIGINT) AS min_weight
    FROM item_weights AS weighed
    JOIN thresholds AS threshold ON weighed.segment IS NOT DISTINCT FROM threshold.segment
    WHERE weight >= min_count AND min_count <= baskets AND true
),

dictionary AS MATERIALIZED (
    -- One row has the items and their keys as lists, so that list_select can translate a list of ids without a join.
    SELECT list(item ORDER BY id ASC) AS item_by_id, list(key ORDER BY id ASC) AS key_by_id FROM items
),

encoded_lines AS NOT MATERIALIZED (
    -- Each row is a line of an item that may be frequent, with the basket's code and the item's rank.
    SELECT row(other.segment_no, line.basket) AS basket, other.rank, line.weight
    FROM sqlrules_lines AS line
    JOIN items AS other ON line.item = other.item AND (segment_column IS NULL OR line.segment IS NOT DISTINCT FROM other.segment)
),

baskets AS MATERIALIZED (
    -- Each row is a basket, as the ascending list of its items' ranks. Sorting puts repeats side by side, to be dropped.
    WITH with_repeats AS (
        SELECT basket, list_sort(list(rank), 'ASC') AS sorted, CAST(any_value(weight) AS BIGINT) AS weight
        FROM encoded_lines
        GROUP BY basket
    )
    SELECT basket, list_filter(sorted, lambda rank, place: place = 1 OR rank <> sorted[place - 1]) AS ranks, weight
    FROM with_repeats
),

resources AS NOT MATERIALIZED (
    -- The threads and the bytes of memory that this connection may use. 'No limit' reads as a petabyte.
    SELECT
        current_setting('threads'),
        least(try(parse_formatted_bytes(current_setting('memory_limit'))), 1_000_000_000_000_000)
),

longest_frequent_basket AS NOT MATERIALIZED (
    -- The longest basket whose own weight reaches min_count: its number of items, and the rank of one of them.
    SELECT len(ranks) AS length, item.rank
    FROM baskets
    JOIN items AS item ON item.rank = ranks[1]
    WHERE weight >= item.min_weight
    ORDER BY length DESC, item.rank ASC
    LIMIT 1
),

extent AS MATERIALIZED (
    -- One row with the size of the data, the bytes of memory, and how many itemsets are sure to be frequent.
    -- If a basket is frequent by itself, so are all its subsets.
    SELECT
        (SELECT sum(count) FROM items) AS lines,
        (SELECT avg(baskets) FROM thresholds) AS bits,
        (SELECT memory FROM resources AS resource(threads, memory)) AS memory,
        (SELECT coalesce(list_sum(list_transform(
            range(1, least(length, depth) + 1),
            lambda k: round(exp(least(lgamma(length + 1) - lgamma(k + 1) - lgamma(length - k + 1), 50)))
        )), 0) FROM longest_frequent_basket, sqlrules_options) AS surely_in_all
),

giants AS MATERIALIZED (
    -- The giant baskets: in each segment, the longest of one weight, as many as together stay below its min_count.
    WITH long_baskets AS (
        SELECT basket, ranks, weight, item.segment_no, item.min_weight
        FROM baskets
        JOIN items AS item ON item.rank = ranks[1]
        WHERE len(ranks) >= 500
    )
    SELECT basket, row_number() OVER (PARTITION BY segment_no ORDER BY len(ranks) DESC, basket ASC) AS bit, ranks, weight
    FROM long_baskets
    WHERE weight = (SELECT arg_max(weight, len(ranks)) FROM long_baskets)
    QUALIFY bit <= 62 AND bit::HUGEINT * weight < min_weight
),

level_1 AS MATERIALIZED (
    -- The frequent items, now counted once per basket. Every level has these columns.
    WITH item_counts AS (
        SELECT rank, CAST(count(*) AS BIGINT) AS count
        FROM (SELECT unnest(ranks) AS rank, weight FROM baskets)
        GROUP BY rank
    )
    SELECT
        rank AS number,                                 -- names the itemset within its level
        item.segment_no AS prefix,                      -- the number of a, in the level before
        0 AS joined_with,                               -- the number of b
        item.total_weight AS prefix_count,
        CAST(item.segment_no AS BIGINT) AS prefix_key,
        rank AS last_rank,
        item.id AS last_id,
        item.key AS last_key,
        1 AS last_place,                                -- where last_id stands in ids
        item.segment_no,
        xor(item.key, item.segment_no) AS key,
        [item.id] AS ids,                               -- ascending
        counted.count,
        item.min_weight AS min_count,
        counted.count < item.total_weight AS generator, -- false if a subset is known to have the same count
        CAST((
            SELECT coalesce(bit_or(1::BIGINT << (bit - 1)), 0)
            FROM (SELECT bit, unnest(ranks) AS rank FROM giants) AS line
            WHERE line.rank = item.rank
        ) AS BIGINT) AS giants               -- a bit for each giant basket that holds it
    FROM item_counts AS counted
    JOIN items AS item USING (rank)
    WHERE counted.count >= item.min_weight
),

without_giants AS NOT MATERIALIZED (
    -- The baskets that are not giants.
    SELECT ranks, weight FROM baskets ANTI JOIN giants USING (basket)
),

first_members AS NOT MATERIALIZED (
    -- The baskets as rows of level 1, where all items are of one prefix class and their numbers are their ranks.
    SELECT ranks AS members, weight FROM without_giants
),

sparse_levels AS MATERIALIZED (
    -- The itemsets of each level, for as long as counting inside the baskets is the quicker way. Once it is not, a round
    -- hands its level over to dense_levels: its itemsets come once more, marked handed_over.
    WITH RECURSIVE sparse_state AS (
        FROM (
            SELECT *, 0::BIGINT AS found_before, false AS handed_over FROM level_1
            UNION ALL BY NAME
            FROM first_members
        )
        UNION ALL (
            WITH level AS MATERIALIZED (
                -- The itemsets that the last round found.
                SELECT * EXCLUDE (members, weight) FROM sparse_state WHERE NOT handed_over
            ),
            progress AS MATERIALIZED (
                -- The size of this level's itemsets, and how many itemsets there are so far.
                SELECT size, found, depth, most_results
                FROM (SELECT max(len(ids)) AS size, max(found_before) + count(*) AS found FROM level), sqlrules_options
            ),
            class_sizes AS NOT MATERIALIZED (
                -- The prefix classes that give candidates, by their number of members. With no row, the search is over.
                -- `pairs` is how many pairs of members the baskets would hold if the members occurred independently.
                WITH prefix_classes AS (
                    SELECT
                        count(*) AS members,
                        count_if(generator) AS generators,
                        (sum((count)::DOUBLE) ^ 2 - sum((count)::DOUBLE ^ 2)) / any_value(prefix_count)::DOUBLE / 2 AS pairs
                    FROM level
                    GROUP BY prefix
                )
                SELECT members, count(*) AS classes, sum(generators) AS generators, sum(pairs) AS pairs
                FROM prefix_classes
                WHERE members > 1
                GROUP BY members
            ),
            candidates AS MATERIALIZED (
                -- What the next level would have to count, and the most itemsets that all further levels could have.
                SELECT
                    CAST(coalesce(sum(classes * members * (members - 1) // 2), 0) AS BIGINT) AS candidates,
                    sum(pairs) AS occurrences,
                    sum(generators)::DOUBLE / sum(classes * members)::DOUBLE AS generator_share,
                    sum(classes * coalesce(list_sum(list_transform(
                        range(2, least(members, depth - size + 1) + 1),
                        lambda k: round(exp(least(lgamma(members + 1) - lgamma(k + 1) - lgamma(members - k + 1), 50)))
                    )), 0)) AS most_ahead
                FROM class_sizes, progress
                WHERE size < depth
            ),
            level_in_doubt AS NOT MATERIALIZED (
                -- The level's itemsets if the levels after it could pass max_results, and otherwise no rows.
                FROM level WHERE (SELECT found + most_ahead > most_results FROM progress, candidates)
            ),
            surely_frequent AS NOT MATERIALIZED (
                -- The prefix classes, by their number of members that are sure to be frequent together.
                -- Each member of a class lacks some of the prefix's baskets. While the baskets that several members lack
                -- cannot bring the prefix below min_count, every combination of those members is frequent.
                WITH sure_members AS (
                    SELECT prefix, last_rank
                    FROM level_in_doubt
                    QUALIFY sum(prefix_count - count) OVER (PARTITION BY prefix ORDER BY count DESC, last_rank ASC)
                        <= prefix_count - min_count
                ),
                sure_classes AS (
                    SELECT count(*) AS members, any_value(last_rank) AS rank FROM sure_members GROUP BY prefix
                )
                SELECT members, count(*) AS classes, any_value(rank) AS rank
                FROM sure_classes
                GROUP BY members
                ORDER BY members DESC
            ),
            plan AS MATERIALIZED (
                -- One row whose `method` says how to count the next level, or is NULL if there is none. A search that is sure to pass a
                -- limit fails here, before the work.
                -- Sparse counting is chosen for as long as its estimated seconds are no more than those of dense counting.
                WITH estimates AS (
                    SELECT
                        *,
                        2 * occurrences * '1.5e-08'::DOUBLE + least(occurrences, candidates) * '5.5e-08'::DOUBLE
                            <= candidates * ((size + 1) * '6e-08'::DOUBLE + generator_share * bits / 8 * '1e-09'::DOUBLE)
                                + lines * '5e-08'::DOUBLE / 3 + found * bits / 8 * '1e-09'::DOUBLE AS is_sparse
                    FROM progress, candidates, extent
                ),
                sure AS (
                    SELECT coalesce(sum(classes * coalesce(list_sum(list_transform(
                        range(2, least(members, depth - size + 1) + 1),
                        lambda k: round(exp(least(lgamma(members + 1) - lgamma(k + 1) - lgamma(members - k + 1), 50)))
                    )), 0)), 0) AS surely_ahead
                    FROM surely_frequent, progress
                )
                SELECT
                    size,
                    found,
                    candidates,
                    most_results,
                    memory,
                    CASE
                        WHEN greatest(found + surely_ahead, surely_in_all) > most_results THEN error(format(
                            'There are more than {:,} {}. {} To have them all, raise max_results.',
                            most_results, 'frequent itemsets', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        WHEN candidates = 0 THEN NULL
                        WHEN least(candidates, CASE WHEN is_sparse THEN occurrences END) * size * 50 > memory THEN error(format(
                            'One level of the search has {:,} {}, too many for memory_limit. {}',
                            candidates, 'candidates', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        WHEN is_sparse THEN 'sparse'
                        ELSE 'dense'
                    END AS method
                FROM estimates, sure
            ),
            counted_on AS NOT MATERIALIZED (
                -- The rows that the last round's itemsets were counted on, or those that the first round starts with.
                SELECT members, weight FROM sparse_state WHERE ids IS NULL
            ),
            earlier_members AS NOT MATERIALIZED (
                -- All the rows if a condition holds, and otherwise none.
                FROM counted_on WHERE (SELECT method = 'sparse' AND size > 1 FROM plan)
            ),
            earlier_to_join AS NOT MATERIALIZED (
                -- The rows of the input, unchanged, for a step that makes many of each. DuckDB would put those in a hash table, unless
                -- it
                -- expects billions. The second branch looks like that many, but is empty: no square is 2 modulo 4.
                FROM earlier_members
                UNION ALL
                SELECT any_row.* FROM (FROM earlier_members LIMIT 1) AS any_row,
                    range(5000) AS x(i), range(5000) AS y(j), range(5000) AS z(k)
                WHERE i * i % 4 = 2 AND j * j % 4 = 2 AND k * k % 4 = 2
            ),
            earlier_joined AS NOT MATERIALIZED (
                -- One row for each member, a, with its partners for the join: the members before it in its row.
                SELECT a, members[:place - 1] AS partners, weight
                FROM (SELECT members, unnest(members) AS a, unnest(range(1, len(members) + 1)) AS place, weight FROM earlier_to_join)
                WHERE place > 1
            ),
            later_level AS NOT MATERIALIZED (
                -- All the rows if a condition holds, and otherwise none.
                FROM level WHERE (SELECT method = 'sparse' AND size > 1 FROM plan)
            ),
            pruned_members AS NOT MATERIALIZED (
                -- Prune: the candidates that proved infrequent leave the baskets, and the rest take their numbers in the new level.
                -- Most rows now hold the same few members as many others, and are merged with those.
                WITH prefix_classes AS (
                    SELECT prefix, min(number) AS first_member, list_sort(list(joined_with), 'ASC') AS frequent_partners
                    FROM later_level
                    GROUP BY prefix
                    HAVING count(*) > 1
                ),
                places_in_class AS (
                    SELECT
                        first_member,
                        list_filter(
                            list_transform(partners, lambda b: list_position(frequent_partners, b)), lambda place: place > 0
                        ) AS places,
                        weight
                    FROM earlier_joined
                    JOIN prefix_classes ON prefix = a
                    WHERE len(partners) > 1
                )
                SELECT list_transform(places, lambda place: first_member + place - 1) AS members, CAST(sum(weight) AS BIGINT) AS weight
                FROM places_in_class
                GROUP BY first_member, places
                -- In WHERE, DuckDB would work out `places` twice.
                HAVING max(len(places)) > 1
            ),
            starting_members AS NOT MATERIALIZED (
                -- All the rows if a condition holds, and otherwise none.
                FROM counted_on WHERE (SELECT method = 'sparse' AND size = 1 FROM plan)
            ),
            members AS MATERIALIZED (
                -- The members or bitmaps that this round counts on. Only one of the two inputs has rows.
                FROM starting_members UNION ALL FROM pruned_members
            ),
            members_to_join AS NOT MATERIALIZED (
                -- The rows of the input, unchanged, for a step that makes many of each. DuckDB would put those in a hash table, unless
                -- it
                -- expects billions. The second branch looks like that many, but is empty: no square is 2 modulo 4.
                FROM members
                UNION ALL
                SELECT any_row.* FROM (FROM members LIMIT 1) AS any_row,
                    range(5000) AS x(i), range(5000) AS y(j), range(5000) AS z(k)
                WHERE i * i % 4 = 2 AND j * j % 4 = 2 AND k * k % 4 = 2
            ),
            members_joined AS NOT MATERIALIZED (
                -- One row for each member, a, with its partners for the join: the members before it in its row.
                SELECT a, members[:place - 1] AS partners, weight
                FROM (SELECT members, unnest(members) AS a, unnest(range(1, len(members) + 1)) AS place, weight FROM members_to_join)
                WHERE place > 1
            ),
            counted_in_baskets AS MATERIALIZED (
                -- The candidates that may be frequent, with their counts. Each is marked as a generator, since it may be one.
                SELECT a, b, CAST(sum(weight) AS BIGINT) AS count, true AS generator
                FROM (SELECT a, unnest(partners) AS b, weight FROM members_joined WHERE true)
                GROUP BY a, b
                HAVING sum(weight) + (SELECT count(*) FROM giants) >= (SELECT min(min_count) FROM level)
            ),
            next_level AS NOT MATERIALIZED (
                -- The candidates that proved frequent.
                SELECT
                    CAST(0 + row_number() OVER (ORDER BY a.number ASC, b.number ASC) AS INTEGER) AS number,
                    a.number AS prefix,
                    b.number AS joined_with,
                    a.count AS prefix_count,
                    a.key AS prefix_key,
                    b.last_rank,
                    b.last_id,
                    b.last_key,
                    b.last_place + CAST(a.last_id < b.last_id AS INTEGER) AS last_place,
                    a.segment_no,
                    xor(a.key, b.last_key) AS key,
                    list_concat(
                        a.ids[:b.last_place + CAST(a.last_id < b.last_id AS INTEGER) - 1],
                        [b.last_id],
                        a.ids[b.last_place + CAST(a.last_id < b.last_id AS INTEGER):]
                    ) AS ids,
                    counted.count + bit_count(a.giants & b.giants) * 1::BIGINT AS count,
                    a.min_count,
                    counted.generator AND a.generator AND b.generator AND counted.count + bit_count(a.giants & b.giants) * 1::BIGINT < least(a.count, b.count) AS generator,
                    a.giants & b.giants AS giants
                FROM counted_in_baskets AS counted
                JOIN level AS a ON a.number = counted.a
                JOIN level AS b ON b.number = counted.b
                WHERE counted.count + bit_count(a.giants & b.giants) * 1::BIGINT >= a.min_count AND true
            ),
            within_limits AS NOT MATERIALIZED (
                -- A new level's rows, or an error if they pass max_results or fill the memory. Where that could happen, they are
                -- counted before any is stored.
                WITH limits AS (
                    SELECT *, memory // 400 AS room FROM plan
                ),
                ahead AS (
                    SELECT count(*) AS added
                    FROM next_level
                    WHERE (SELECT candidates > least(most_results - found, room) FROM limits)
                )
                SELECT *, (SELECT found FROM limits) AS found_before
                FROM next_level
                WHERE (
                    SELECT CASE
                        WHEN found + added > most_results THEN error(format(
                            'There are more than {:,} {}. {} To have them all, raise max_results.',
                            most_results, 'frequent itemsets', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        WHEN added > room THEN error(format(
                            'One level of the search has {:,} {}, too many for memory_limit. {}',
                            added, 'frequent itemsets', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        ELSE true
                    END
                    FROM limits, ahead
                )
            )
            SELECT *, false AS handed_over FROM within_limits
            UNION ALL BY NAME
            SELECT * REPLACE (true AS handed_over) FROM level WHERE (SELECT method = 'dense' FROM plan)
            UNION ALL BY NAME
            FROM members
        )
    )
    SELECT * EXCLUDE (members, weight) FROM sparse_state WHERE ids IS NOT NULL
),

last_sparse_level AS MATERIALIZED (
    -- The level from which bitmaps take over, if they do.
    SELECT * REPLACE (number::BIGINT AS number, prefix::BIGINT AS prefix, joined_with::BIGINT AS joined_with)
    FROM sparse_levels
    WHERE handed_over
),

baskets_for_bitmaps AS NOT MATERIALIZED (
    -- All the rows if a condition holds, and otherwise none.
    FROM baskets WHERE (SELECT count(*) > 0 FROM last_sparse_level)
),

merged_baskets AS MATERIALIZED (
    -- One row for each distinct set of frequent items, with the summed weight of the baskets that have it.
    SELECT ranks, CAST(sum(weight) AS BIGINT) AS weight FROM baskets_for_bitmaps GROUP BY ranks
),

dense_baskets AS MATERIALIZED (
    -- The baskets to draw bitmaps of. Equal baskets are merged only if that leaves far fewer, because a weight takes a bit
    -- in several bitmaps.
    WITH choice AS (
        SELECT (SELECT count(*) FROM merged_baskets) * 8 < (SELECT count(*) FROM baskets_for_bitmaps) AS merging
    )
    SELECT ranks, weight FROM merged_baskets WHERE (SELECT merging FROM choice)
    UNION ALL
    SELECT ranks, weight FROM baskets_for_bitmaps WHERE (SELECT NOT merging FROM choice)
),

block_width AS MATERIALIZED (
    -- How many baskets one bitmap holds, in whole bytes. Blocks are even, so a segment's last is not mostly empty.
    SELECT greatest(64, (baskets // (baskets // 8192 + 1) // 8 + 1) * 8) AS width
    FROM (
        SELECT count(*) // CASE WHEN max(weight) > 1 THEN 2 ELSE 1 END // (SELECT count(*) FROM thresholds) AS baskets
        FROM dense_baskets
    )
),

uncut_bitmaps AS NOT MATERIALIZED (
    -- For each frequent item, which baskets hold it: one bitmap per block of baskets of equal weight.
    -- A block in which the item never occurs has no row.
    WITH basket_shares AS (
        SELECT ranks, item.segment_no, unnest(list_filter(
            list_transform(range(least(CAST(log2(weight + 1) AS INTEGER) + 1, 63)), lambda bit: weight & (1::BIGINT << bit)),
            lambda share: share > 0
        )) AS share
        FROM dense_baskets AS basket
        JOIN items AS item ON item.rank = basket.ranks[1]
    ),
    basket_tids AS (
        SELECT ranks, share, row_number() OVER (PARTITION BY segment_no, share) - 1 AS tid FROM basket_shares
    ),
    basket_places AS (
        SELECT ranks, share, (tid // (SELECT width FROM block_width) * 64 + bit_count(share - 1)) << 32 AS block, tid % (SELECT width FROM block_width) AS place
        FROM basket_tids
    )
    SELECT
        rank AS number,
        block,
        block + rank AS block_and_rank, -- one key: given two, DuckDB may pair all prefixes with all items of a block
        CAST(share AS BIGINT) AS weight,
        bitstring_agg(place, 0, 8192 - 1) AS bits
    FROM (SELECT unnest(ranks) AS rank, share, block, place FROM basket_places) AS line
    SEMI JOIN level_1 AS item ON item.number = line.rank
    GROUP BY ALL
),

item_bitmaps AS MATERIALIZED (
    -- The items' bitmaps with their unused ends cut off, since bitstring_agg takes only a constant width.
    SELECT * REPLACE (CAST(CAST(bits AS BLOB)[:(SELECT width FROM block_width) // 8] AS BIT) AS bits) FROM uncut_bitmaps
),

first_bitmaps AS NOT MATERIALIZED (
    -- The bitmaps of the level that was handed over: the baskets that hold every one of an itemset's items.
    SELECT itemset.number, block, any_value(weight) AS weight, bit_and(bits) AS bits
    FROM (SELECT number, len(ids) AS size, unnest(ids) AS id FROM last_sparse_level WHERE generator) AS itemset
    JOIN items AS item USING (id)
    JOIN item_bitmaps AS bitmap ON bitmap.number = item.rank
    GROUP BY itemset.number, block
    HAVING count(*) = any_value(size)
),

dense_levels AS NOT MATERIALIZED (
    -- The remaining levels, counted on bitmaps.
    WITH RECURSIVE dense_state AS (
        FROM (FROM last_sparse_level UNION ALL BY NAME FROM first_bitmaps)
        UNION ALL (
            WITH level AS MATERIALIZED (
                -- The itemsets that the last round found.
                SELECT * EXCLUDE (block, weight, bits) FROM dense_state WHERE ids IS NOT NULL
            ),
            progress AS MATERIALIZED (
                -- The size of this level's itemsets, and how many itemsets there are so far.
                SELECT size, found, depth, most_results
                FROM (SELECT max(len(ids)) AS size, max(found_before) + count(*) AS found FROM level), sqlrules_options
            ),
            class_sizes AS NOT MATERIALIZED (
                -- The prefix classes that give candidates, by their number of members. With no row, the search is over.
                -- `pairs` is how many pairs of members the baskets would hold if the members occurred independently.
                WITH prefix_classes AS (
                    SELECT
                        count(*) AS members,
                        count_if(generator) AS generators,
                        (sum((count)::DOUBLE) ^ 2 - sum((count)::DOUBLE ^ 2)) / any_value(prefix_count)::DOUBLE / 2 AS pairs
                    FROM level
                    GROUP BY prefix
                )
                SELECT members, count(*) AS classes, sum(generators) AS generators, sum(pairs) AS pairs
                FROM prefix_classes
                WHERE members > 1
                GROUP BY members
            ),
            candidates AS MATERIALIZED (
                -- What the next level would have to count, and the most itemsets that all further levels could have.
                SELECT
                    CAST(coalesce(sum(classes * members * (members - 1) // 2), 0) AS BIGINT) AS candidates,
                    sum(pairs) AS occurrences,
                    sum(generators)::DOUBLE / sum(classes * members)::DOUBLE AS generator_share,
                    sum(classes * coalesce(list_sum(list_transform(
                        range(2, least(members, depth - size + 1) + 1),
                        lambda k: round(exp(least(lgamma(members + 1) - lgamma(k + 1) - lgamma(members - k + 1), 50)))
                    )), 0)) AS most_ahead
                FROM class_sizes, progress
                WHERE size < depth
            ),
            level_in_doubt AS NOT MATERIALIZED (
                -- The level's itemsets if the levels after it could pass max_results, and otherwise no rows.
                FROM level WHERE (SELECT found + most_ahead > most_results FROM progress, candidates)
            ),
            surely_frequent AS NOT MATERIALIZED (
                -- The prefix classes, by their number of members that are sure to be frequent together.
                -- Each member of a class lacks some of the prefix's baskets. While the baskets that several members lack
                -- cannot bring the prefix below min_count, every combination of those members is frequent.
                WITH sure_members AS (
                    SELECT prefix, last_rank
                    FROM level_in_doubt
                    QUALIFY sum(prefix_count - count) OVER (PARTITION BY prefix ORDER BY count DESC, last_rank ASC)
                        <= prefix_count - min_count
                ),
                sure_classes AS (
                    SELECT count(*) AS members, any_value(last_rank) AS rank FROM sure_members GROUP BY prefix
                )
                SELECT members, count(*) AS classes, any_value(rank) AS rank
                FROM sure_classes
                GROUP BY members
                ORDER BY members DESC
            ),
            plan AS MATERIALIZED (
                -- One row whose `method` says how to count the next level, or is NULL if there is none. A search that is sure to pass a
                -- limit fails here, before the work.
                -- Sparse counting is chosen for as long as its estimated seconds are no more than those of dense counting.
                WITH estimates AS (
                    SELECT
                        *,
                        false AS is_sparse
                    FROM progress, candidates, extent
                ),
                sure AS (
                    SELECT coalesce(sum(classes * coalesce(list_sum(list_transform(
                        range(2, least(members, depth - size + 1) + 1),
                        lambda k: round(exp(least(lgamma(members + 1) - lgamma(k + 1) - lgamma(members - k + 1), 50)))
                    )), 0)), 0) AS surely_ahead
                    FROM surely_frequent, progress
                )
                SELECT
                    size,
                    found,
                    candidates,
                    most_results,
                    memory,
                    CASE
                        WHEN greatest(found + surely_ahead, surely_in_all) > most_results THEN error(format(
                            'There are more than {:,} {}. {} To have them all, raise max_results.',
                            most_results, 'frequent itemsets', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        WHEN candidates = 0 THEN NULL
                        WHEN least(candidates, CASE WHEN is_sparse THEN occurrences END) * size * 50 > memory THEN error(format(
                            'One level of the search has {:,} {}, too many for memory_limit. {}',
                            candidates, 'candidates', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        WHEN is_sparse THEN 'sparse'
                        ELSE 'dense'
                    END AS method
                FROM estimates, sure
            ),
            dense_level AS NOT MATERIALIZED (
                -- All the rows if a condition holds, and otherwise none.
                FROM level WHERE (SELECT method = 'dense' FROM plan)
            ),
            counted_on AS NOT MATERIALIZED (
                -- The rows that the last round's itemsets were counted on, or those that the first round starts with.
                SELECT number, block, weight, bits FROM dense_state WHERE ids IS NULL
            ),
            starting_bitmaps AS NOT MATERIALIZED (
                -- All the rows if a condition holds, and otherwise none.
                FROM counted_on WHERE (SELECT bool_or(handed_over) FROM level)
            ),
            found_on_bitmaps AS NOT MATERIALIZED (
                -- The level's itemsets if they still need bitmaps. A level that was handed over came with its own.
                FROM dense_level WHERE NOT handed_over
            ),
            level_bitmaps AS NOT MATERIALIZED (
                -- The bitmaps of a level's generators: the prefix's baskets that hold the last item too. No other itemset needs one.
                SELECT itemset.number, prefix.block, prefix.weight, prefix.bits & item.bits AS bits
                FROM found_on_bitmaps AS itemset
                JOIN counted_on AS prefix ON prefix.number = itemset.prefix
                JOIN item_bitmaps AS item ON item.block_and_rank = prefix.block + itemset.last_rank
                WHERE itemset.generator
            ),
            bitmaps AS MATERIALIZED (
                -- The members or bitmaps that this round counts on. Only one of the two inputs has rows.
                FROM starting_bitmaps UNION ALL FROM level_bitmaps
            ),
            level_to_join AS NOT MATERIALIZED (
                -- The rows of the input, unchanged, for a step that makes many of each. DuckDB would put those in a hash table, unless
                -- it
                -- expects billions. The second branch looks like that many, but is empty: no square is 2 modulo 4.
                FROM dense_level
                UNION ALL
                SELECT any_row.* FROM (FROM dense_level LIMIT 1) AS any_row,
                    range(100000) AS x(i), range(100000) AS y(j), range(100000) AS z(k)
                WHERE i * i % 4 = 2 AND j * j % 4 = 2 AND k * k % 4 = 2
            ),
            joined_candidates AS NOT MATERIALIZED (
                -- Join: two itemsets a and b of one prefix class give the candidate "a plus b's last item".
                -- Pairs in which a or b is in all of the prefix's baskets are left to counted_on_bitmaps.
                WITH with_subsets AS (
                    SELECT
                        number, prefix, last_rank, count, generator,
                        list_transform(list_select((SELECT key_by_id FROM dictionary), ids), lambda item: xor(key, item))
                            AS subset_keys
                    FROM level_to_join
                    WHERE count < prefix_count AND true
                )
                SELECT a.number AS a, b.number AS b, b.last_rank, a.count, a.generator, a.subset_keys
                FROM with_subsets AS a
                JOIN dense_level AS b ON a.prefix = b.prefix AND b.last_rank < a.last_rank
                WHERE b.count < b.prefix_count
            ),
            pruned_candidates AS MATERIALIZED (
                -- The candidates that survive pruning: leaving out any one of a's items must leave a frequent itemset.
                SELECT
                    a,
                    b,
                    any_value(candidate.last_rank) AS last_rank,
                    min(least(candidate.count, subset.count)) AS least_subset_count,
                    bool_and(candidate.generator AND subset.generator) AS subsets_are_generators
                FROM (SELECT * EXCLUDE (subset_keys), unnest(subset_keys) AS prefix_key FROM joined_candidates) AS candidate
                JOIN dense_level AS subset USING (prefix_key, last_rank)
                GROUP BY a, b
                HAVING count(*) = (SELECT size FROM plan)
            ),
            candidates_to_count AS NOT MATERIALIZED (
                -- The rows of the input, unchanged, for a step that makes many of each. DuckDB would put those in a hash table, unless
                -- it
                -- expects billions. The second branch looks like that many, but is empty: no square is 2 modulo 4.
                FROM pruned_candidates
                UNION ALL
                SELECT any_row.* FROM (FROM pruned_candidates LIMIT 1) AS any_row,
                    range(100000) AS x(i), range(100000) AS y(j), range(100000) AS z(k)
                WHERE i * i % 4 = 2 AND j * j % 4 = 2 AND k * k % 4 = 2
            ),
            counted_on_bitmaps AS MATERIALIZED (
                -- The candidates with their counts. Only a candidate whose subsets are all generators needs its baskets read (Bastide
                -- et al., "Pascal", 2000).
                SELECT a.number AS a, b.number AS b, least(a.count, b.count) AS count, false AS generator
                FROM (FROM dense_level WHERE true) AS a
                JOIN dense_level AS b ON a.prefix = b.prefix AND b.last_rank < a.last_rank
                WHERE greatest(a.count, b.count) = a.prefix_count   -- the one takes no basket away from the other
                UNION ALL
                SELECT a, b, least_subset_count, false
                FROM candidates_to_count
                WHERE NOT subsets_are_generators
                UNION ALL
                SELECT
                    a,
                    b,
                    CAST(sum(prefix.weight * bit_count(prefix.bits & item.bits)) AS BIGINT) AS total,
                    total < any_value(least_subset_count)
                FROM candidates_to_count AS candidate
                JOIN bitmaps AS prefix ON prefix.number = candidate.a
                JOIN item_bitmaps AS item ON item.block_and_rank = prefix.block + candidate.last_rank
                WHERE subsets_are_generators
                GROUP BY a, b
            ),
            next_level AS NOT MATERIALIZED (
                -- The candidates that proved frequent.
                SELECT
                    xor(a.key, b.last_key) AS number,
                    a.number AS prefix,
                    b.number AS joined_with,
                    a.count AS prefix_count,
                    a.key AS prefix_key,
                    b.last_rank,
                    b.last_id,
                    b.last_key,
                    b.last_place + CAST(a.last_id < b.last_id AS INTEGER) AS last_place,
                    a.segment_no,
                    xor(a.key, b.last_key) AS key,
                    list_concat(
                        a.ids[:b.last_place + CAST(a.last_id < b.last_id AS INTEGER) - 1],
                        [b.last_id],
                        a.ids[b.last_place + CAST(a.last_id < b.last_id AS INTEGER):]
                    ) AS ids,
                    counted.count AS count,
                    a.min_count,
                    counted.generator AND a.generator AND b.generator AND counted.count < least(a.count, b.count) AS generator,
                    a.giants & b.giants AS giants
                FROM counted_on_bitmaps AS counted
                JOIN level AS a ON a.number = counted.a
                JOIN level AS b ON b.number = counted.b
                WHERE counted.count >= a.min_count AND true
            ),
            within_limits AS NOT MATERIALIZED (
                -- A new level's rows, or an error if they pass max_results or fill the memory. Where that could happen, they are
                -- counted before any is stored.
                WITH limits AS (
                    SELECT *, memory // 400 AS room FROM plan
                ),
                ahead AS (
                    SELECT count(*) AS added
                    FROM next_level
                    WHERE (SELECT candidates > least(most_results - found, room) FROM limits)
                )
                SELECT *, (SELECT found FROM limits) AS found_before
                FROM next_level
                WHERE (
                    SELECT CASE
                        WHEN found + added > most_results THEN error(format(
                            'There are more than {:,} {}. {} To have them all, raise max_results.',
                            most_results, 'frequent itemsets', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        WHEN added > room THEN error(format(
                            'One level of the search has {:,} {}, too many for memory_limit. {}',
                            added, 'frequent itemsets', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        ELSE true
                    END
                    FROM limits, ahead
                )
            )
            SELECT *, false AS handed_over FROM within_limits
            UNION ALL BY NAME
            FROM bitmaps
        )
    )
    SELECT segment_no, key, ids, count FROM dense_state WHERE NOT handed_over
),

all_levels AS MATERIALIZED (
    -- The frequent itemsets of every size.
    SELECT segment_no, key, ids, count FROM sparse_levels WHERE NOT handed_over
    UNION ALL
    FROM dense_levels
),

itemsets AS MATERIALIZED (
    -- The frequent itemsets, or an error if two share a key. Subsets are looked up by key, so keys must be distinct.
    FROM all_levels
    WHERE CASE WHEN (SELECT count(DISTINCT key) = count(*) FROM all_levels) THEN true ELSE error(
        'Two different itemsets have the same 63-bit id. Either two items read the same as text, '
        || 'or this is a very rare coincidence that a higher threshold avoids.'
    ) END
),

itemsets_with_lift AS NOT MATERIALIZED (
    -- The itemsets whose rules could reach min_lift. No rule of an itemset has a lift above 1 / support. The margin allows
    -- for rounding.
    SELECT itemset.*
    FROM itemsets AS itemset
    JOIN thresholds USING (segment_no)
    WHERE baskets::DOUBLE / count::DOUBLE * 1.000001 >= (SELECT least_lift FROM sqlrules_options)
),

longest_itemset AS MATERIALIZED (
    -- The itemset that could have the most rules.
    SELECT ids, count FROM itemsets_with_lift ORDER BY len(ids) DESC, count DESC LIMIT 1
),

sure_antecedents AS NOT MATERIALIZED (
    -- By size, the antecedents that confidently predict all the rest of one itemset.
    SELECT len(ids), count(*)
    FROM itemsets_with_lift
    WHERE (SELECT count FROM longest_itemset)::DOUBLE / count::DOUBLE >= (SELECT least_confidence FROM sqlrules_options) AND list_has_all((SELECT ids FROM longest_itemset), ids)
    GROUP BY ALL
),

sure_rules AS NOT MATERIALIZED (
    -- A lower bound on the number of confident rules, found in two ways without forming any. If A -> S - A is confident, so
    -- is A -> any part of S - A, which is tried on the longest itemset S.
    -- And all rules of an itemset are confident if its support reaches min_confidence.
    WITH of_longest AS (
        SELECT sum(antecedents * coalesce(list_sum(list_transform(
            range(1, least(len(ids) - size, longest_consequent) + 1),
            lambda k: round(exp(least(lgamma(len(ids) - size + 1) - lgamma(k + 1) - lgamma(len(ids) - size - k + 1), 50)))
        )), 0)) AS rules
        FROM sure_antecedents AS by_size(size, antecedents), longest_itemset, sqlrules_options
    ),
    common_itemsets AS (
        SELECT len(ids) AS size, count(*) AS itemsets
        FROM itemsets_with_lift JOIN thresholds USING (segment_no)
        WHERE count::DOUBLE / baskets::DOUBLE >= (SELECT least_confidence FROM sqlrules_options)
        GROUP BY size
    ),
    of_common AS (
        SELECT sum(itemsets * coalesce(list_sum(list_transform(
            range(1, least(size, least(size - 1, longest_consequent)) + 1),
            lambda k: round(exp(least(lgamma(size + 1) - lgamma(k + 1) - lgamma(size - k + 1), 50)))
        )), 0)) AS rules
        FROM common_itemsets, sqlrules_options
    )
    SELECT greatest(of_longest.rules, of_common.rules) AS sure FROM of_longest, of_common
),

count_single_consequents AS NOT MATERIALIZED (
    -- How many candidates with one item on the right there can be.
    SELECT coalesce(sum(len(ids)), 0) FROM itemsets_with_lift WHERE len(ids) > 1
),

first_plan AS MATERIALIZED (
    -- One row with the limits for the first round, or an error if there are sure to be too many rules. Rules that fail
    -- min_lift must be held too, so min_lift raises the limit.
    SELECT
        CASE WHEN sure > most_results THEN error(format(
            'There are more than {:,} {}. {} To have them all, raise max_results.',
            most_results, 'confident rules', 'Raise min_confidence or min_support, or set max_consequent or max_length.'
        )) ELSE 0::BIGINT END AS found,
        candidates,
        most_results,
        memory
    FROM sure_rules, count_single_consequents AS counted(candidates), extent,
        (SELECT greatest(most_results, CASE WHEN least_lift > 0 THEN 20000000 END) AS most_results FROM sqlrules_options)
),

allowed_consequents AS NOT MATERIALIZED (
    -- The items that may stand on the right.
    SELECT id, key FROM items WHERE true
),

single_consequents AS NOT MATERIALIZED (
    -- The first candidates: each item of each itemset. An itemset of one item will find no antecedent.
    WITH itemset_items AS (
        SELECT segment_no, key AS itemset_key, count, CAST(len(ids) AS TINYINT) AS size, unnest(ids) AS id, NULL AS head_key
        FROM itemsets_with_lift
        WHERE true
    )
    SELECT
        segment_no,
        itemset_key,
        count,
        size,
        0::BIGINT AS prefix_key,
        item.key AS consequent_key,
        1::TINYINT AS consequent_size,
        item.id AS last_id,
        head_key
    FROM itemset_items
    JOIN allowed_consequents AS item USING (id)
),

confident AS NOT MATERIALIZED (
    -- Prune: confidence is count(itemset) / count(antecedent), and can only fall as the consequent grows.
    SELECT candidate.*, left_side.count AS antecedent_count
    FROM single_consequents AS candidate
    JOIN itemsets AS left_side ON left_side.key = xor(itemset_key, consequent_key)
    WHERE candidate.count::DOUBLE / left_side.count::DOUBLE >= (SELECT least_confidence FROM sqlrules_options)
),

within_limits AS NOT MATERIALIZED (
    -- A new level's rows, or an error if they pass max_results or fill the memory. Where that could happen, they are
    -- counted before any is stored.
    WITH limits AS (
        SELECT *, memory // 200 AS room FROM first_plan
    ),
    ahead AS (
        SELECT count(*) AS added
        FROM confident
        WHERE (SELECT candidates > least(most_results - found, room) FROM limits)
    )
    SELECT *, (SELECT found FROM limits) AS found_before
    FROM confident
    WHERE (
        SELECT CASE
            WHEN found + added > most_results THEN error(format(
                'There are more than {:,} {}. {} To have them all, raise max_results.',
                most_results, 'confident rules', 'Raise min_confidence or min_support, or set max_consequent or max_length.'
            ))
            WHEN added > room THEN error(format(
                'One level of the search has {:,} {}, too many for memory_limit. {}',
                added, 'confident rules', 'Raise min_confidence or min_support, or set max_consequent or max_length.'
            ))
            ELSE true
        END
        FROM limits, ahead
    )
),

confident_rules AS NOT MATERIALIZED (
    -- All confident rules. Each round of the recursion adds one item to the consequents.
    WITH RECURSIVE rule_state AS (
        FROM within_limits
        UNION ALL (
            WITH growing AS NOT MATERIALIZED (
                -- The rules of the last round, unless their consequents are as long as they may be.
                FROM rule_state WHERE consequent_size < (SELECT longest_consequent FROM sqlrules_options)
            ),
            count_joined_consequents AS NOT MATERIALIZED (
                -- How many of joined_consequents would leave an antecedent.
                SELECT coalesce(sum(siblings * (siblings - 1) // 2), 0)
                FROM (SELECT count(*) AS siblings FROM growing WHERE size - consequent_size > 1 GROUP BY itemset_key, prefix_key)
            ),
            later_plan AS MATERIALIZED (
                -- How many rules there are so far, and how many this round could add.
                SELECT so_far.found, counted.candidates, most_results, memory
                FROM (SELECT max(found_before) + count(*) AS found FROM growing) AS so_far,
                    count_joined_consequents AS counted(candidates), first_plan
            ),
            joined_consequents AS NOT MATERIALIZED (
                -- Join: two confident consequents of one itemset that have the same prefix give a candidate of one item more.
                SELECT
                    a.segment_no,
                    itemset_key,
                    a.count,
                    a.size,
                    a.consequent_key AS prefix_key,
                    xor(a.consequent_key, xor(b.consequent_key, prefix_key)) AS consequent_key,
                    a.consequent_size + 1::TINYINT AS consequent_size,
                    b.last_id,
                    b.head_key
                FROM growing AS a
                JOIN growing AS b USING (itemset_key, prefix_key)
                WHERE a.last_id < b.last_id AND true
            ),
            confident AS NOT MATERIALIZED (
                -- Prune: confidence is count(itemset) / count(antecedent), and can only fall as the consequent grows.
                SELECT candidate.*, left_side.count AS antecedent_count
                FROM joined_consequents AS candidate
                JOIN itemsets AS left_side ON left_side.key = xor(itemset_key, consequent_key)
                WHERE candidate.count::DOUBLE / left_side.count::DOUBLE >= (SELECT least_confidence FROM sqlrules_options)
            ),
            within_limits AS NOT MATERIALIZED (
                -- A new level's rows, or an error if they pass max_results or fill the memory. Where that could happen, they are
                -- counted before any is stored.
                WITH limits AS (
                    SELECT *, memory // 200 AS room FROM later_plan
                ),
                ahead AS (
                    SELECT count(*) AS added
                    FROM confident
                    WHERE (SELECT candidates > least(most_results - found, room) FROM limits)
                )
                SELECT *, (SELECT found FROM limits) AS found_before
                FROM confident
                WHERE (
                    SELECT CASE
                        WHEN found + added > most_results THEN error(format(
                            'There are more than {:,} {}. {} To have them all, raise max_results.',
                            most_results, 'confident rules', 'Raise min_confidence or min_support, or set max_consequent or max_length.'
                        ))
                        WHEN added > room THEN error(format(
                            'One level of the search has {:,} {}, too many for memory_limit. {}',
                            added, 'confident rules', 'Raise min_confidence or min_support, or set max_consequent or max_length.'
                        ))
                        ELSE true
                    END
                    FROM limits, ahead
                )
            )
            FROM within_limits
        )
    )
    FROM rule_state
),

counted_rules AS NOT MATERIALIZED (
    -- Confident rules with all their counts. Only an antecedent's key holds the segment_no, as an itemset's does.
    WITH right_sides AS (
        SELECT key, count, baskets FROM itemsets JOIN thresholds USING (segment_no) WHERE len(ids) = least(len(ids), (SELECT longest_consequent FROM sqlrules_options))
    )
    SELECT
        rule.segment_no,
        xor(rule.itemset_key, rule.consequent_key) AS antecedent_key,
        rule.consequent_key,
        rule.size,
        rule.consequent_size,
        rule.count,
        rule.antecedent_count,
        right_side.count AS consequent_count,
        right_side.baskets
    FROM confident_rules AS rule
    JOIN right_sides AS right_side ON right_side.key = xor(rule.consequent_key, rule.segment_no)
),

measured AS NOT MATERIALIZED (
    -- The rules with their id, confidence and lift. rule_id is the XOR of the antecedent's item keys and the consequent's,
    -- the latter rotated left by one of their 63 bits. Users store these ids: the formula must never change.
    SELECT
        *,
        xor(xor(antecedent_key, segment_no), (consequent_key & 4611686018427387903) << 1 | (consequent_key >> 62)) AS rule_id,
        count::DOUBLE / antecedent_count::DOUBLE AS confidence,
        (count * baskets)::DOUBLE / (antecedent_count * consequent_count)::DOUBLE AS lift
    FROM counted_rules
),

kept_rules AS MATERIALIZED (
    -- The rules that reach min_lift. Lift is judged last, because it may rise as the consequent grows.
    FROM measured WHERE lift >= (SELECT least_lift FROM sqlrules_options)
),

rules AS NOT MATERIALIZED (
    -- The kept rules, or an error if there are more than max_results of them.
    FROM kept_rules
    WHERE (
        SELECT CASE WHEN found > most_results THEN error(format(
            'There are more than {:,} {}. {} To have them all, raise max_results.',
            most_results, 'confident rules', 'Raise min_confidence or min_support, or set max_consequent or max_length.'
        )) ELSE true END
        FROM (SELECT count(*) AS found FROM kept_rules), sqlrules_options
    )
),

with_sides AS NOT MATERIALIZED (
    -- Rules with their antecedents and consequents as lists.
    WITH left_sides AS (
        SELECT key, list_select((SELECT item_by_id FROM dictionary), ids) AS items FROM itemsets WHERE len(ids) <= (SELECT max(size - consequent_size) FROM rules)
    ),
    right_sides AS (
        SELECT key, list_select((SELECT item_by_id FROM dictionary), ids) AS items FROM itemsets WHERE len(ids) <= (SELECT max(consequent_size) FROM rules)
    )
    SELECT rule.*, left_side.items AS antecedent, right_side.items AS consequent
    FROM rules AS rule
    JOIN left_sides AS left_side ON left_side.key = rule.antecedent_key
    JOIN right_sides AS right_side ON right_side.key = xor(rule.consequent_key, rule.segment_no)
),

decoded_rules AS NOT MATERIALIZED (
    -- Each rule gets its segment and its support.
    SELECT rule.*, segment, count::DOUBLE / rule.baskets::DOUBLE AS support
    FROM with_sides AS rule
    JOIN thresholds USING (segment_no)
)
SELECT COLUMNS(lambda name: name <> 'segment' OR segment_column IS NOT NULL)
FROM (SELECT segment, rule_id, antecedent, consequent, count, antecedent_count, consequent_count, support, confidence, lift FROM decoded_rules);


-- Frequent itemsets, with the columns of the table `itemsets`. The arguments are those of sqlrules_mine.
--
--     FROM sqlrules_itemsets('sales', 'order_id', 'product', min_support := 0.01);
--
-- Its steps are the first ones of sqlrules_mine. A macro that called another would not find it under an ATTACH alias.
CREATE OR REPLACE MACRO sqlrules_itemsets(
    source, basket_column, item_column,
    min_support := NULL, min_baskets := NULL, max_length := NULL, segment_column := NULL, max_results := NULL,
    sqlrules_revision_2 := NULL
) AS TABLE
WITH sqlrules_needs_duckdb_1_5 AS NOT MATERIALIZED (
    -- No step reads this. DuckDB 1.4 cannot parse the type, and so stops here if its client went on after the first error.
    SELECT NULL::BIT(1)
),

sqlrules_lines AS MATERIALIZED (
    -- The source, read once. A row without a basket key belongs to no basket.
    -- Each CASE only sets a type: text then compares by its bytes, whatever the collation, and other types stay.
    SELECT
        CASE WHEN false THEN replace_type(
            replace_type(coalesce(segment, ''), NULL::VARCHAR, NULL::ENUM('')),
            NULL::ENUM(''), NULL::VARCHAR COLLATE "binary"
        ) ELSE segment END AS segment,
        CASE WHEN false THEN replace_type(
            replace_type(coalesce(basket, ''), NULL::VARCHAR, NULL::ENUM('')),
            NULL::ENUM(''), NULL::VARCHAR COLLATE "binary"
        ) ELSE basket END AS basket,
        CASE WHEN false THEN replace_type(
            replace_type(coalesce(item, ''), NULL::VARCHAR, NULL::ENUM('')),
            NULL::ENUM(''), NULL::VARCHAR COLLATE "binary"
        ) ELSE item END AS item,
        1 AS weight
    FROM (
        SELECT
            COLUMNS([coalesce(segment_column, basket_column)]) AS segment,
            COLUMNS([basket_column]) AS basket,
            COLUMNS([item_column]) AS item
        FROM query_table(source)
    )
    WHERE CASE
        WHEN ends_with(typeof(item), ']')
        THEN error('item_column ' || item_column || ' holds lists. Give a source with one item per row: unnest makes one.')
        ELSE basket IS NOT NULL
    END
),

sqlrules_options AS MATERIALIZED (
    -- The arguments, checked and with their defaults. They take new names, as a parameter hides any column of its own.
    SELECT
        coalesce(given_support, CASE WHEN given_count IS NULL THEN '0.01'::DOUBLE ELSE 0 END) AS least_support,
        coalesce(given_count, CASE WHEN given_support IS NULL OR segment_column IS NOT NULL THEN 2 ELSE 1 END) AS least_count,
        least(given_length, 64) AS depth,
        coalesce(given_results, 20000000) AS most_results
    FROM (
        SELECT
            (
                SELECT CASE
                    WHEN typed IS NULL OR number > 0 AND number <= 1 THEN number
                    ELSE error(format('min_support must be a fraction above 0 and at most 1 (5% is 0.05), not {}.', typed))
                END
                FROM (SELECT typed, TRY_CAST(typed AS DOUBLE) AS number FROM (SELECT CAST(min_support AS VARCHAR) AS typed))
            ) AS given_support,
            (
                SELECT CASE
                    WHEN typed IS NULL OR number BETWEEN 1 AND 1e15 AND number = floor(number) THEN number
                    ELSE error(format('min_baskets must be a whole number from 1 to 1e15, not {}.', typed))
                END
                FROM (SELECT typed, TRY_CAST(typed AS DOUBLE) AS number FROM (SELECT CAST(min_baskets AS VARCHAR) AS typed))
            )::BIGINT AS given_count,
            (
                SELECT CASE
                    WHEN typed IS NULL OR number BETWEEN 1 AND 1e15 AND number = floor(number) THEN number
                    ELSE error(format('max_length must be a whole number from 1 to 1e15, not {}.', typed))
                END
                FROM (SELECT typed, TRY_CAST(typed AS DOUBLE) AS number FROM (SELECT CAST(max_length AS VARCHAR) AS typed))
            )::BIGINT AS given_length,
            (
                SELECT CASE
                    WHEN typed IS NULL OR number BETWEEN 1 AND 1e15 AND number = floor(number) THEN number
                    ELSE error(format('max_results must be a whole number from 1 to 1e15, not {}.', typed))
                END
                FROM (SELECT typed, TRY_CAST(typed AS DOUBLE) AS number FROM (SELECT CAST(max_results AS VARCHAR) AS typed))
            )::BIGINT AS given_results
    )
),

basket_lengths AS NOT MATERIALIZED (
    -- Each row is a basket, with its number of lines.
    SELECT CASE WHEN segment_column IS NOT NULL THEN segment END AS segment, basket, 1 AS weight, count(item) AS lines
    FROM sqlrules_lines
    GROUP BY ALL
),

sizes AS NOT MATERIALIZED (
    -- Each row counts the baskets of one segment that have one number of lines.
    SELECT segment, lines, count(*) AS baskets, sum(weight) AS weight FROM basket_lengths GROUP BY ALL
),

segments AS NOT MATERIALIZED (
    -- Each row is a segment, numbered from 0, with its number of baskets. A source without baskets has one empty segment.
    SELECT
        CAST(row_number() OVER (ORDER BY segment ASC NULLS LAST) - 1 AS INTEGER) AS segment_no,
        segment,
        CAST(least(coalesce(sum(weight), 0), 9e18::HUGEINT) AS BIGINT) AS baskets
    FROM (SELECT 1) LEFT JOIN sizes ON true
    GROUP BY segment
),

thresholds AS MATERIALIZED (
    -- Each segment gets its `min_count`: how many baskets make an itemset frequent.
    SELECT
        *,
        greatest(least_count, list_min(list_filter(
            list_transform([-1, 0, 1], lambda step: CAST(ceil(least_support * baskets) AS BIGINT) + step),
            lambda tried: tried::DOUBLE / baskets::DOUBLE >= least_support
        ))) AS min_count
    FROM segments, sqlrules_options
),

item_counts AS NOT MATERIALIZED (
    -- Each row counts the lines of one item. Repeated lines count here, so an item that is rare now is surely infrequent.
    SELECT CASE WHEN segment_column IS NOT NULL THEN segment END AS segment, item, count(*) AS count
    FROM sqlrules_lines
    WHERE item IS NOT NULL
    GROUP BY ALL
),

item_weights AS NOT MATERIALIZED (
    -- Each item gets its count as its search weight, where the search is not pruned by item lists.
    SELECT segment, item, count, count AS weight FROM item_counts
),

items AS MATERIALIZED (
    -- The items that may be frequent, numbered in two ways: id in the order of results, rank commonest first.
    -- An item's key is the first 63 bits of the MD5 of its text. An itemset's key is the XOR of its
    -- items' keys and its segment_no, so that a subset is one XOR and one integer join away.
    SELECT
        CAST(row_number() OVER (ORDER BY segment_no ASC, item ASC) AS INTEGER) AS id,
        CAST(row_number() OVER (ORDER BY segment_no ASC, weight DESC, item ASC) AS INTEGER) AS rank,
        segment_no,
        threshold.segment,
        item,
        CAST(CAST('0x' || md5(CASE typeof(item)
            WHEN 'TIMESTAMP WITH TIME ZONE' THEN coalesce(CAST(make_timestamp(epoch_us(item::TIMESTAMPTZ)) AS VARCHAR) || '+00', CAST(item::TIMESTAMPTZ AS VARCHAR))
            ELSE CAST(item AS VARCHAR)
        END)[:16] AS UBIGINT) >> 1 AS BIGINT) AS key,
        count,
        baskets,
        baskets AS total_weight,
        CAST(min_count AS BIGINT) AS min_weight
    FROM item_weights AS weighed
    JOIN thresholds AS threshold ON weighed.segment IS NOT DISTINCT FROM threshold.segment
    WHERE weight >= min_count AND min_count <= baskets AND true
),

dictionary AS MATERIALIZED (
    -- One row has the items and their keys as lists, so that list_select can translate a list of ids without a join.
    SELECT list(item ORDER BY id ASC) AS item_by_id, list(key ORDER BY id ASC) AS key_by_id FROM items
),

encoded_lines AS NOT MATERIALIZED (
    -- Each row is a line of an item that may be frequent, with the basket's code and the item's rank.
    SELECT row(other.segment_no, line.basket) AS basket, other.rank, line.weight
    FROM sqlrules_lines AS line
    JOIN items AS other ON line.item = other.item AND (segment_column IS NULL OR line.segment IS NOT DISTINCT FROM other.segment)
),

baskets AS MATERIALIZED (
    -- Each row is a basket, as the ascending list of its items' ranks. Sorting puts repeats side by side, to be dropped.
    WITH with_repeats AS (
        SELECT basket, list_sort(list(rank), 'ASC') AS sorted, CAST(any_value(weight) AS BIGINT) AS weight
        FROM encoded_lines
        GROUP BY basket
    )
    SELECT basket, list_filter(sorted, lambda rank, place: place = 1 OR rank <> sorted[place - 1]) AS ranks, weight
    FROM with_repeats
),

resources AS NOT MATERIALIZED (
    -- The threads and the bytes of memory that this connection may use. 'No limit' reads as a petabyte.
    SELECT
        current_setting('threads'),
        least(try(parse_formatted_bytes(current_setting('memory_limit'))), 1_000_000_000_000_000)
),

longest_frequent_basket AS NOT MATERIALIZED (
    -- The longest basket whose own weight reaches min_count: its number of items, and the rank of one of them.
    SELECT len(ranks) AS length, item.rank
    FROM baskets
    JOIN items AS item ON item.rank = ranks[1]
    WHERE weight >= item.min_weight
    ORDER BY length DESC, item.rank ASC
    LIMIT 1
),

extent AS MATERIALIZED (
    -- One row with the size of the data, the bytes of memory, and how many itemsets are sure to be frequent.
    -- If a basket is frequent by itself, so are all its subsets.
    SELECT
        (SELECT sum(count) FROM items) AS lines,
        (SELECT avg(baskets) FROM thresholds) AS bits,
        (SELECT memory FROM resources AS resource(threads, memory)) AS memory,
        (SELECT coalesce(list_sum(list_transform(
            range(1, least(length, depth) + 1),
            lambda k: round(exp(least(lgamma(length + 1) - lgamma(k + 1) - lgamma(length - k + 1), 50)))
        )), 0) FROM longest_frequent_basket, sqlrules_options) AS surely_in_all
),

giants AS MATERIALIZED (
    -- The giant baskets: in each segment, the longest of one weight, as many as together stay below its min_count.
    WITH long_baskets AS (
        SELECT basket, ranks, weight, item.segment_no, item.min_weight
        FROM baskets
        JOIN items AS item ON item.rank = ranks[1]
        WHERE len(ranks) >= 500
    )
    SELECT basket, row_number() OVER (PARTITION BY segment_no ORDER BY len(ranks) DESC, basket ASC) AS bit, ranks, weight
    FROM long_baskets
    WHERE weight = (SELECT arg_max(weight, len(ranks)) FROM long_baskets)
    QUALIFY bit <= 62 AND bit::HUGEINT * weight < min_weight
),

level_1 AS MATERIALIZED (
    -- The frequent items, now counted once per basket. Every level has these columns.
    WITH item_counts AS (
        SELECT rank, CAST(count(*) AS BIGINT) AS count
        FROM (SELECT unnest(ranks) AS rank, weight FROM baskets)
        GROUP BY rank
    )
    SELECT
        rank AS number,                                 -- names the itemset within its level
        item.segment_no AS prefix,                      -- the number of a, in the level before
        0 AS joined_with,                               -- the number of b
        item.total_weight AS prefix_count,
        CAST(item.segment_no AS BIGINT) AS prefix_key,
        rank AS last_rank,
        item.id AS last_id,
        item.key AS last_key,
        1 AS last_place,                                -- where last_id stands in ids
        item.segment_no,
        xor(item.key, item.segment_no) AS key,
        [item.id] AS ids,                               -- ascending
        counted.count,
        item.min_weight AS min_count,
        counted.count < item.total_weight AS generator, -- false if a subset is known to have the same count
        CAST((
            SELECT coalesce(bit_or(1::BIGINT << (bit - 1)), 0)
            FROM (SELECT bit, unnest(ranks) AS rank FROM giants) AS line
            WHERE line.rank = item.rank
        ) AS BIGINT) AS giants               -- a bit for each giant basket that holds it
    FROM item_counts AS counted
    JOIN items AS item USING (rank)
    WHERE counted.count >= item.min_weight
),

without_giants AS NOT MATERIALIZED (
    -- The baskets that are not giants.
    SELECT ranks, weight FROM baskets ANTI JOIN giants USING (basket)
),

first_members AS NOT MATERIALIZED (
    -- The baskets as rows of level 1, where all items are of one prefix class and their numbers are their ranks.
    SELECT ranks AS members, weight FROM without_giants
),

sparse_levels AS MATERIALIZED (
    -- The itemsets of each level, for as long as counting inside the baskets is the quicker way. Once it is not, a round
    -- hands its level over to dense_levels: its itemsets come once more, marked handed_over.
    WITH RECURSIVE sparse_state AS (
        FROM (
            SELECT *, 0::BIGINT AS found_before, false AS handed_over FROM level_1
            UNION ALL BY NAME
            FROM first_members
        )
        UNION ALL (
            WITH level AS MATERIALIZED (
                -- The itemsets that the last round found.
                SELECT * EXCLUDE (members, weight) FROM sparse_state WHERE NOT handed_over
            ),
            progress AS MATERIALIZED (
                -- The size of this level's itemsets, and how many itemsets there are so far.
                SELECT size, found, depth, most_results
                FROM (SELECT max(len(ids)) AS size, max(found_before) + count(*) AS found FROM level), sqlrules_options
            ),
            class_sizes AS NOT MATERIALIZED (
                -- The prefix classes that give candidates, by their number of members. With no row, the search is over.
                -- `pairs` is how many pairs of members the baskets would hold if the members occurred independently.
                WITH prefix_classes AS (
                    SELECT
                        count(*) AS members,
                        count_if(generator) AS generators,
                        (sum((count)::DOUBLE) ^ 2 - sum((count)::DOUBLE ^ 2)) / any_value(prefix_count)::DOUBLE / 2 AS pairs
                    FROM level
                    GROUP BY prefix
                )
                SELECT members, count(*) AS classes, sum(generators) AS generators, sum(pairs) AS pairs
                FROM prefix_classes
                WHERE members > 1
                GROUP BY members
            ),
            candidates AS MATERIALIZED (
                -- What the next level would have to count, and the most itemsets that all further levels could have.
                SELECT
                    CAST(coalesce(sum(classes * members * (members - 1) // 2), 0) AS BIGINT) AS candidates,
                    sum(pairs) AS occurrences,
                    sum(generators)::DOUBLE / sum(classes * members)::DOUBLE AS generator_share,
                    sum(classes * coalesce(list_sum(list_transform(
                        range(2, least(members, depth - size + 1) + 1),
                        lambda k: round(exp(least(lgamma(members + 1) - lgamma(k + 1) - lgamma(members - k + 1), 50)))
                    )), 0)) AS most_ahead
                FROM class_sizes, progress
                WHERE size < depth
            ),
            level_in_doubt AS NOT MATERIALIZED (
                -- The level's itemsets if the levels after it could pass max_results, and otherwise no rows.
                FROM level WHERE (SELECT found + most_ahead > most_results FROM progress, candidates)
            ),
            surely_frequent AS NOT MATERIALIZED (
                -- The prefix classes, by their number of members that are sure to be frequent together.
                -- Each member of a class lacks some of the prefix's baskets. While the baskets that several members lack
                -- cannot bring the prefix below min_count, every combination of those members is frequent.
                WITH sure_members AS (
                    SELECT prefix, last_rank
                    FROM level_in_doubt
                    QUALIFY sum(prefix_count - count) OVER (PARTITION BY prefix ORDER BY count DESC, last_rank ASC)
                        <= prefix_count - min_count
                ),
                sure_classes AS (
                    SELECT count(*) AS members, any_value(last_rank) AS rank FROM sure_members GROUP BY prefix
                )
                SELECT members, count(*) AS classes, any_value(rank) AS rank
                FROM sure_classes
                GROUP BY members
                ORDER BY members DESC
            ),
            plan AS MATERIALIZED (
                -- One row whose `method` says how to count the next level, or is NULL if there is none. A search that is sure to pass a
                -- limit fails here, before the work.
                -- Sparse counting is chosen for as long as its estimated seconds are no more than those of dense counting.
                WITH estimates AS (
                    SELECT
                        *,
                        2 * occurrences * '1.5e-08'::DOUBLE + least(occurrences, candidates) * '5.5e-08'::DOUBLE
                            <= candidates * ((size + 1) * '6e-08'::DOUBLE + generator_share * bits / 8 * '1e-09'::DOUBLE)
                                + lines * '5e-08'::DOUBLE / 3 + found * bits / 8 * '1e-09'::DOUBLE AS is_sparse
                    FROM progress, candidates, extent
                ),
                sure AS (
                    SELECT coalesce(sum(classes * coalesce(list_sum(list_transform(
                        range(2, least(members, depth - size + 1) + 1),
                        lambda k: round(exp(least(lgamma(members + 1) - lgamma(k + 1) - lgamma(members - k + 1), 50)))
                    )), 0)), 0) AS surely_ahead
                    FROM surely_frequent, progress
                )
                SELECT
                    size,
                    found,
                    candidates,
                    most_results,
                    memory,
                    CASE
                        WHEN greatest(found + surely_ahead, surely_in_all) > most_results THEN error(format(
                            'There are more than {:,} {}. {} To have them all, raise max_results.',
                            most_results, 'frequent itemsets', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        WHEN candidates = 0 THEN NULL
                        WHEN least(candidates, CASE WHEN is_sparse THEN occurrences END) * size * 50 > memory THEN error(format(
                            'One level of the search has {:,} {}, too many for memory_limit. {}',
                            candidates, 'candidates', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        WHEN is_sparse THEN 'sparse'
                        ELSE 'dense'
                    END AS method
                FROM estimates, sure
            ),
            counted_on AS NOT MATERIALIZED (
                -- The rows that the last round's itemsets were counted on, or those that the first round starts with.
                SELECT members, weight FROM sparse_state WHERE ids IS NULL
            ),
            earlier_members AS NOT MATERIALIZED (
                -- All the rows if a condition holds, and otherwise none.
                FROM counted_on WHERE (SELECT method = 'sparse' AND size > 1 FROM plan)
            ),
            earlier_to_join AS NOT MATERIALIZED (
                -- The rows of the input, unchanged, for a step that makes many of each. DuckDB would put those in a hash table, unless
                -- it
                -- expects billions. The second branch looks like that many, but is empty: no square is 2 modulo 4.
                FROM earlier_members
                UNION ALL
                SELECT any_row.* FROM (FROM earlier_members LIMIT 1) AS any_row,
                    range(5000) AS x(i), range(5000) AS y(j), range(5000) AS z(k)
                WHERE i * i % 4 = 2 AND j * j % 4 = 2 AND k * k % 4 = 2
            ),
            earlier_joined AS NOT MATERIALIZED (
                -- One row for each member, a, with its partners for the join: the members before it in its row.
                SELECT a, members[:place - 1] AS partners, weight
                FROM (SELECT members, unnest(members) AS a, unnest(range(1, len(members) + 1)) AS place, weight FROM earlier_to_join)
                WHERE place > 1
            ),
            later_level AS NOT MATERIALIZED (
                -- All the rows if a condition holds, and otherwise none.
                FROM level WHERE (SELECT method = 'sparse' AND size > 1 FROM plan)
            ),
            pruned_members AS NOT MATERIALIZED (
                -- Prune: the candidates that proved infrequent leave the baskets, and the rest take their numbers in the new level.
                -- Most rows now hold the same few members as many others, and are merged with those.
                WITH prefix_classes AS (
                    SELECT prefix, min(number) AS first_member, list_sort(list(joined_with), 'ASC') AS frequent_partners
                    FROM later_level
                    GROUP BY prefix
                    HAVING count(*) > 1
                ),
                places_in_class AS (
                    SELECT
                        first_member,
                        list_filter(
                            list_transform(partners, lambda b: list_position(frequent_partners, b)), lambda place: place > 0
                        ) AS places,
                        weight
                    FROM earlier_joined
                    JOIN prefix_classes ON prefix = a
                    WHERE len(partners) > 1
                )
                SELECT list_transform(places, lambda place: first_member + place - 1) AS members, CAST(sum(weight) AS BIGINT) AS weight
                FROM places_in_class
                GROUP BY first_member, places
                -- In WHERE, DuckDB would work out `places` twice.
                HAVING max(len(places)) > 1
            ),
            starting_members AS NOT MATERIALIZED (
                -- All the rows if a condition holds, and otherwise none.
                FROM counted_on WHERE (SELECT method = 'sparse' AND size = 1 FROM plan)
            ),
            members AS MATERIALIZED (
                -- The members or bitmaps that this round counts on. Only one of the two inputs has rows.
                FROM starting_members UNION ALL FROM pruned_members
            ),
            members_to_join AS NOT MATERIALIZED (
                -- The rows of the input, unchanged, for a step that makes many of each. DuckDB would put those in a hash table, unless
                -- it
                -- expects billions. The second branch looks like that many, but is empty: no square is 2 modulo 4.
                FROM members
                UNION ALL
                SELECT any_row.* FROM (FROM members LIMIT 1) AS any_row,
                    range(5000) AS x(i), range(5000) AS y(j), range(5000) AS z(k)
                WHERE i * i % 4 = 2 AND j * j % 4 = 2 AND k * k % 4 = 2
            ),
            members_joined AS NOT MATERIALIZED (
                -- One row for each member, a, with its partners for the join: the members before it in its row.
                SELECT a, members[:place - 1] AS partners, weight
                FROM (SELECT members, unnest(members) AS a, unnest(range(1, len(members) + 1)) AS place, weight FROM members_to_join)
                WHERE place > 1
            ),
            counted_in_baskets AS MATERIALIZED (
                -- The candidates that may be frequent, with their counts. Each is marked as a generator, since it may be one.
                SELECT a, b, CAST(sum(weight) AS BIGINT) AS count, true AS generator
                FROM (SELECT a, unnest(partners) AS b, weight FROM members_joined WHERE true)
                GROUP BY a, b
                HAVING sum(weight) + (SELECT count(*) FROM giants) >= (SELECT min(min_count) FROM level)
            ),
            next_level AS NOT MATERIALIZED (
                -- The candidates that proved frequent.
                SELECT
                    CAST(0 + row_number() OVER (ORDER BY a.number ASC, b.number ASC) AS INTEGER) AS number,
                    a.number AS prefix,
                    b.number AS joined_with,
                    a.count AS prefix_count,
                    a.key AS prefix_key,
                    b.last_rank,
                    b.last_id,
                    b.last_key,
                    b.last_place + CAST(a.last_id < b.last_id AS INTEGER) AS last_place,
                    a.segment_no,
                    xor(a.key, b.last_key) AS key,
                    list_concat(
                        a.ids[:b.last_place + CAST(a.last_id < b.last_id AS INTEGER) - 1],
                        [b.last_id],
                        a.ids[b.last_place + CAST(a.last_id < b.last_id AS INTEGER):]
                    ) AS ids,
                    counted.count + bit_count(a.giants & b.giants) * 1::BIGINT AS count,
                    a.min_count,
                    counted.generator AND a.generator AND b.generator AND counted.count + bit_count(a.giants & b.giants) * 1::BIGINT < least(a.count, b.count) AS generator,
                    a.giants & b.giants AS giants
                FROM counted_in_baskets AS counted
                JOIN level AS a ON a.number = counted.a
                JOIN level AS b ON b.number = counted.b
                WHERE counted.count + bit_count(a.giants & b.giants) * 1::BIGINT >= a.min_count AND true
            ),
            within_limits AS NOT MATERIALIZED (
                -- A new level's rows, or an error if they pass max_results or fill the memory. Where that could happen, they are
                -- counted before any is stored.
                WITH limits AS (
                    SELECT *, memory // 400 AS room FROM plan
                ),
                ahead AS (
                    SELECT count(*) AS added
                    FROM next_level
                    WHERE (SELECT candidates > least(most_results - found, room) FROM limits)
                )
                SELECT *, (SELECT found FROM limits) AS found_before
                FROM next_level
                WHERE (
                    SELECT CASE
                        WHEN found + added > most_results THEN error(format(
                            'There are more than {:,} {}. {} To have them all, raise max_results.',
                            most_results, 'frequent itemsets', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        WHEN added > room THEN error(format(
                            'One level of the search has {:,} {}, too many for memory_limit. {}',
                            added, 'frequent itemsets', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        ELSE true
                    END
                    FROM limits, ahead
                )
            )
            SELECT *, false AS handed_over FROM within_limits
            UNION ALL BY NAME
            SELECT * REPLACE (true AS handed_over) FROM level WHERE (SELECT method = 'dense' FROM plan)
            UNION ALL BY NAME
            FROM members
        )
    )
    SELECT * EXCLUDE (members, weight) FROM sparse_state WHERE ids IS NOT NULL
),

last_sparse_level AS MATERIALIZED (
    -- The level from which bitmaps take over, if they do.
    SELECT * REPLACE (number::BIGINT AS number, prefix::BIGINT AS prefix, joined_with::BIGINT AS joined_with)
    FROM sparse_levels
    WHERE handed_over
),

baskets_for_bitmaps AS NOT MATERIALIZED (
    -- All the rows if a condition holds, and otherwise none.
    FROM baskets WHERE (SELECT count(*) > 0 FROM last_sparse_level)
),

merged_baskets AS MATERIALIZED (
    -- One row for each distinct set of frequent items, with the summed weight of the baskets that have it.
    SELECT ranks, CAST(sum(weight) AS BIGINT) AS weight FROM baskets_for_bitmaps GROUP BY ranks
),

dense_baskets AS MATERIALIZED (
    -- The baskets to draw bitmaps of. Equal baskets are merged only if that leaves far fewer, because a weight takes a bit
    -- in several bitmaps.
    WITH choice AS (
        SELECT (SELECT count(*) FROM merged_baskets) * 8 < (SELECT count(*) FROM baskets_for_bitmaps) AS merging
    )
    SELECT ranks, weight FROM merged_baskets WHERE (SELECT merging FROM choice)
    UNION ALL
    SELECT ranks, weight FROM baskets_for_bitmaps WHERE (SELECT NOT merging FROM choice)
),

block_width AS MATERIALIZED (
    -- How many baskets one bitmap holds, in whole bytes. Blocks are even, so a segment's last is not mostly empty.
    SELECT greatest(64, (baskets // (baskets // 8192 + 1) // 8 + 1) * 8) AS width
    FROM (
        SELECT count(*) // CASE WHEN max(weight) > 1 THEN 2 ELSE 1 END // (SELECT count(*) FROM thresholds) AS baskets
        FROM dense_baskets
    )
),

uncut_bitmaps AS NOT MATERIALIZED (
    -- For each frequent item, which baskets hold it: one bitmap per block of baskets of equal weight.
    -- A block in which the item never occurs has no row.
    WITH basket_shares AS (
        SELECT ranks, item.segment_no, unnest(list_filter(
            list_transform(range(least(CAST(log2(weight + 1) AS INTEGER) + 1, 63)), lambda bit: weight & (1::BIGINT << bit)),
            lambda share: share > 0
        )) AS share
        FROM dense_baskets AS basket
        JOIN items AS item ON item.rank = basket.ranks[1]
    ),
    basket_tids AS (
        SELECT ranks, share, row_number() OVER (PARTITION BY segment_no, share) - 1 AS tid FROM basket_shares
    ),
    basket_places AS (
        SELECT ranks, share, (tid // (SELECT width FROM block_width) * 64 + bit_count(share - 1)) << 32 AS block, tid % (SELECT width FROM block_width) AS place
        FROM basket_tids
    )
    SELECT
        rank AS number,
        block,
        block + rank AS block_and_rank, -- one key: given two, DuckDB may pair all prefixes with all items of a block
        CAST(share AS BIGINT) AS weight,
        bitstring_agg(place, 0, 8192 - 1) AS bits
    FROM (SELECT unnest(ranks) AS rank, share, block, place FROM basket_places) AS line
    SEMI JOIN level_1 AS item ON item.number = line.rank
    GROUP BY ALL
),

item_bitmaps AS MATERIALIZED (
    -- The items' bitmaps with their unused ends cut off, since bitstring_agg takes only a constant width.
    SELECT * REPLACE (CAST(CAST(bits AS BLOB)[:(SELECT width FROM block_width) // 8] AS BIT) AS bits) FROM uncut_bitmaps
),

first_bitmaps AS NOT MATERIALIZED (
    -- The bitmaps of the level that was handed over: the baskets that hold every one of an itemset's items.
    SELECT itemset.number, block, any_value(weight) AS weight, bit_and(bits) AS bits
    FROM (SELECT number, len(ids) AS size, unnest(ids) AS id FROM last_sparse_level WHERE generator) AS itemset
    JOIN items AS item USING (id)
    JOIN item_bitmaps AS bitmap ON bitmap.number = item.rank
    GROUP BY itemset.number, block
    HAVING count(*) = any_value(size)
),

dense_levels AS NOT MATERIALIZED (
    -- The remaining levels, counted on bitmaps.
    WITH RECURSIVE dense_state AS (
        FROM (FROM last_sparse_level UNION ALL BY NAME FROM first_bitmaps)
        UNION ALL (
            WITH level AS MATERIALIZED (
                -- The itemsets that the last round found.
                SELECT * EXCLUDE (block, weight, bits) FROM dense_state WHERE ids IS NOT NULL
            ),
            progress AS MATERIALIZED (
                -- The size of this level's itemsets, and how many itemsets there are so far.
                SELECT size, found, depth, most_results
                FROM (SELECT max(len(ids)) AS size, max(found_before) + count(*) AS found FROM level), sqlrules_options
            ),
            class_sizes AS NOT MATERIALIZED (
                -- The prefix classes that give candidates, by their number of members. With no row, the search is over.
                -- `pairs` is how many pairs of members the baskets would hold if the members occurred independently.
                WITH prefix_classes AS (
                    SELECT
                        count(*) AS members,
                        count_if(generator) AS generators,
                        (sum((count)::DOUBLE) ^ 2 - sum((count)::DOUBLE ^ 2)) / any_value(prefix_count)::DOUBLE / 2 AS pairs
                    FROM level
                    GROUP BY prefix
                )
                SELECT members, count(*) AS classes, sum(generators) AS generators, sum(pairs) AS pairs
                FROM prefix_classes
                WHERE members > 1
                GROUP BY members
            ),
            candidates AS MATERIALIZED (
                -- What the next level would have to count, and the most itemsets that all further levels could have.
                SELECT
                    CAST(coalesce(sum(classes * members * (members - 1) // 2), 0) AS BIGINT) AS candidates,
                    sum(pairs) AS occurrences,
                    sum(generators)::DOUBLE / sum(classes * members)::DOUBLE AS generator_share,
                    sum(classes * coalesce(list_sum(list_transform(
                        range(2, least(members, depth - size + 1) + 1),
                        lambda k: round(exp(least(lgamma(members + 1) - lgamma(k + 1) - lgamma(members - k + 1), 50)))
                    )), 0)) AS most_ahead
                FROM class_sizes, progress
                WHERE size < depth
            ),
            level_in_doubt AS NOT MATERIALIZED (
                -- The level's itemsets if the levels after it could pass max_results, and otherwise no rows.
                FROM level WHERE (SELECT found + most_ahead > most_results FROM progress, candidates)
            ),
            surely_frequent AS NOT MATERIALIZED (
                -- The prefix classes, by their number of members that are sure to be frequent together.
                -- Each member of a class lacks some of the prefix's baskets. While the baskets that several members lack
                -- cannot bring the prefix below min_count, every combination of those members is frequent.
                WITH sure_members AS (
                    SELECT prefix, last_rank
                    FROM level_in_doubt
                    QUALIFY sum(prefix_count - count) OVER (PARTITION BY prefix ORDER BY count DESC, last_rank ASC)
                        <= prefix_count - min_count
                ),
                sure_classes AS (
                    SELECT count(*) AS members, any_value(last_rank) AS rank FROM sure_members GROUP BY prefix
                )
                SELECT members, count(*) AS classes, any_value(rank) AS rank
                FROM sure_classes
                GROUP BY members
                ORDER BY members DESC
            ),
            plan AS MATERIALIZED (
                -- One row whose `method` says how to count the next level, or is NULL if there is none. A search that is sure to pass a
                -- limit fails here, before the work.
                -- Sparse counting is chosen for as long as its estimated seconds are no more than those of dense counting.
                WITH estimates AS (
                    SELECT
                        *,
                        false AS is_sparse
                    FROM progress, candidates, extent
                ),
                sure AS (
                    SELECT coalesce(sum(classes * coalesce(list_sum(list_transform(
                        range(2, least(members, depth - size + 1) + 1),
                        lambda k: round(exp(least(lgamma(members + 1) - lgamma(k + 1) - lgamma(members - k + 1), 50)))
                    )), 0)), 0) AS surely_ahead
                    FROM surely_frequent, progress
                )
                SELECT
                    size,
                    found,
                    candidates,
                    most_results,
                    memory,
                    CASE
                        WHEN greatest(found + surely_ahead, surely_in_all) > most_results THEN error(format(
                            'There are more than {:,} {}. {} To have them all, raise max_results.',
                            most_results, 'frequent itemsets', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        WHEN candidates = 0 THEN NULL
                        WHEN least(candidates, CASE WHEN is_sparse THEN occurrences END) * size * 50 > memory THEN error(format(
                            'One level of the search has {:,} {}, too many for memory_limit. {}',
                            candidates, 'candidates', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        WHEN is_sparse THEN 'sparse'
                        ELSE 'dense'
                    END AS method
                FROM estimates, sure
            ),
            dense_level AS NOT MATERIALIZED (
                -- All the rows if a condition holds, and otherwise none.
                FROM level WHERE (SELECT method = 'dense' FROM plan)
            ),
            counted_on AS NOT MATERIALIZED (
                -- The rows that the last round's itemsets were counted on, or those that the first round starts with.
                SELECT number, block, weight, bits FROM dense_state WHERE ids IS NULL
            ),
            starting_bitmaps AS NOT MATERIALIZED (
                -- All the rows if a condition holds, and otherwise none.
                FROM counted_on WHERE (SELECT bool_or(handed_over) FROM level)
            ),
            found_on_bitmaps AS NOT MATERIALIZED (
                -- The level's itemsets if they still need bitmaps. A level that was handed over came with its own.
                FROM dense_level WHERE NOT handed_over
            ),
            level_bitmaps AS NOT MATERIALIZED (
                -- The bitmaps of a level's generators: the prefix's baskets that hold the last item too. No other itemset needs one.
                SELECT itemset.number, prefix.block, prefix.weight, prefix.bits & item.bits AS bits
                FROM found_on_bitmaps AS itemset
                JOIN counted_on AS prefix ON prefix.number = itemset.prefix
                JOIN item_bitmaps AS item ON item.block_and_rank = prefix.block + itemset.last_rank
                WHERE itemset.generator
            ),
            bitmaps AS MATERIALIZED (
                -- The members or bitmaps that this round counts on. Only one of the two inputs has rows.
                FROM starting_bitmaps UNION ALL FROM level_bitmaps
            ),
            level_to_join AS NOT MATERIALIZED (
                -- The rows of the input, unchanged, for a step that makes many of each. DuckDB would put those in a hash table, unless
                -- it
                -- expects billions. The second branch looks like that many, but is empty: no square is 2 modulo 4.
                FROM dense_level
                UNION ALL
                SELECT any_row.* FROM (FROM dense_level LIMIT 1) AS any_row,
                    range(100000) AS x(i), range(100000) AS y(j), range(100000) AS z(k)
                WHERE i * i % 4 = 2 AND j * j % 4 = 2 AND k * k % 4 = 2
            ),
            joined_candidates AS NOT MATERIALIZED (
                -- Join: two itemsets a and b of one prefix class give the candidate "a plus b's last item".
                -- Pairs in which a or b is in all of the prefix's baskets are left to counted_on_bitmaps.
                WITH with_subsets AS (
                    SELECT
                        number, prefix, last_rank, count, generator,
                        list_transform(list_select((SELECT key_by_id FROM dictionary), ids), lambda item: xor(key, item))
                            AS subset_keys
                    FROM level_to_join
                    WHERE count < prefix_count AND true
                )
                SELECT a.number AS a, b.number AS b, b.last_rank, a.count, a.generator, a.subset_keys
                FROM with_subsets AS a
                JOIN dense_level AS b ON a.prefix = b.prefix AND b.last_rank < a.last_rank
                WHERE b.count < b.prefix_count
            ),
            pruned_candidates AS MATERIALIZED (
                -- The candidates that survive pruning: leaving out any one of a's items must leave a frequent itemset.
                SELECT
                    a,
                    b,
                    any_value(candidate.last_rank) AS last_rank,
                    min(least(candidate.count, subset.count)) AS least_subset_count,
                    bool_and(candidate.generator AND subset.generator) AS subsets_are_generators
                FROM (SELECT * EXCLUDE (subset_keys), unnest(subset_keys) AS prefix_key FROM joined_candidates) AS candidate
                JOIN dense_level AS subset USING (prefix_key, last_rank)
                GROUP BY a, b
                HAVING count(*) = (SELECT size FROM plan)
            ),
            candidates_to_count AS NOT MATERIALIZED (
                -- The rows of the input, unchanged, for a step that makes many of each. DuckDB would put those in a hash table, unless
                -- it
                -- expects billions. The second branch looks like that many, but is empty: no square is 2 modulo 4.
                FROM pruned_candidates
                UNION ALL
                SELECT any_row.* FROM (FROM pruned_candidates LIMIT 1) AS any_row,
                    range(100000) AS x(i), range(100000) AS y(j), range(100000) AS z(k)
                WHERE i * i % 4 = 2 AND j * j % 4 = 2 AND k * k % 4 = 2
            ),
            counted_on_bitmaps AS MATERIALIZED (
                -- The candidates with their counts. Only a candidate whose subsets are all generators needs its baskets read (Bastide
                -- et al., "Pascal", 2000).
                SELECT a.number AS a, b.number AS b, least(a.count, b.count) AS count, false AS generator
                FROM (FROM dense_level WHERE true) AS a
                JOIN dense_level AS b ON a.prefix = b.prefix AND b.last_rank < a.last_rank
                WHERE greatest(a.count, b.count) = a.prefix_count   -- the one takes no basket away from the other
                UNION ALL
                SELECT a, b, least_subset_count, false
                FROM candidates_to_count
                WHERE NOT subsets_are_generators
                UNION ALL
                SELECT
                    a,
                    b,
                    CAST(sum(prefix.weight * bit_count(prefix.bits & item.bits)) AS BIGINT) AS total,
                    total < any_value(least_subset_count)
                FROM candidates_to_count AS candidate
                JOIN bitmaps AS prefix ON prefix.number = candidate.a
                JOIN item_bitmaps AS item ON item.block_and_rank = prefix.block + candidate.last_rank
                WHERE subsets_are_generators
                GROUP BY a, b
            ),
            next_level AS NOT MATERIALIZED (
                -- The candidates that proved frequent.
                SELECT
                    xor(a.key, b.last_key) AS number,
                    a.number AS prefix,
                    b.number AS joined_with,
                    a.count AS prefix_count,
                    a.key AS prefix_key,
                    b.last_rank,
                    b.last_id,
                    b.last_key,
                    b.last_place + CAST(a.last_id < b.last_id AS INTEGER) AS last_place,
                    a.segment_no,
                    xor(a.key, b.last_key) AS key,
                    list_concat(
                        a.ids[:b.last_place + CAST(a.last_id < b.last_id AS INTEGER) - 1],
                        [b.last_id],
                        a.ids[b.last_place + CAST(a.last_id < b.last_id AS INTEGER):]
                    ) AS ids,
                    counted.count AS count,
                    a.min_count,
                    counted.generator AND a.generator AND b.generator AND counted.count < least(a.count, b.count) AS generator,
                    a.giants & b.giants AS giants
                FROM counted_on_bitmaps AS counted
                JOIN level AS a ON a.number = counted.a
                JOIN level AS b ON b.number = counted.b
                WHERE counted.count >= a.min_count AND true
            ),
            within_limits AS NOT MATERIALIZED (
                -- A new level's rows, or an error if they pass max_results or fill the memory. Where that could happen, they are
                -- counted before any is stored.
                WITH limits AS (
                    SELECT *, memory // 400 AS room FROM plan
                ),
                ahead AS (
                    SELECT count(*) AS added
                    FROM next_level
                    WHERE (SELECT candidates > least(most_results - found, room) FROM limits)
                )
                SELECT *, (SELECT found FROM limits) AS found_before
                FROM next_level
                WHERE (
                    SELECT CASE
                        WHEN found + added > most_results THEN error(format(
                            'There are more than {:,} {}. {} To have them all, raise max_results.',
                            most_results, 'frequent itemsets', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        WHEN added > room THEN error(format(
                            'One level of the search has {:,} {}, too many for memory_limit. {}',
                            added, 'frequent itemsets', 'Raise min_support or min_baskets, or set max_length.'
                        ))
                        ELSE true
                    END
                    FROM limits, ahead
                )
            )
            SELECT *, false AS handed_over FROM within_limits
            UNION ALL BY NAME
            FROM bitmaps
        )
    )
    SELECT segment_no, key, ids, count FROM dense_state WHERE NOT handed_over
),

all_levels AS MATERIALIZED (
    -- The frequent itemsets of every size.
    SELECT segment_no, key, ids, count FROM sparse_levels WHERE NOT handed_over
    UNION ALL
    FROM dense_levels
),

itemsets AS MATERIALIZED (
    -- The frequent itemsets, or an error if two share a key. Subsets are looked up by key, so keys must be distinct.
    FROM all_levels
    WHERE CASE WHEN (SELECT count(DISTINCT key) = count(*) FROM all_levels) THEN true ELSE error(
        'Two different itemsets have the same 63-bit id. Either two items read the same as text, '
        || 'or this is a very rare coincidence that a higher threshold avoids.'
    ) END
),

decoded_itemsets AS NOT MATERIALIZED (
    -- Each row is an itemset as it is stored, with its size and support.
    SELECT
        segment,
        list_select((SELECT item_by_id FROM dictionary), ids) AS items,
        CAST(len(ids) AS INTEGER) AS size,
        count,
        count::DOUBLE / baskets::DOUBLE AS support
    FROM (SELECT segment, ids, count, baskets FROM itemsets JOIN thresholds USING (segment_no))
)
SELECT COLUMNS(lambda name: name <> 'segment' OR segment_column IS NOT NULL)
FROM (SELECT segment, items, size, count, support FROM decoded_itemsets);


-- Create the macro. The rules are passed in by name, since a table named in the body would be looked up in the caller's
-- search path. The parameters have no types, which files made by DuckDB 1.x cannot store.
CREATE OR REPLACE MACRO sqlrules_recommend(rule_table, cart, n := 5, rank_by := NULL, sqlrules_revision_3 := NULL) AS TABLE
WITH sqlrules_applied AS (
    SELECT *, unnest(consequent) AS item, generate_subscripts(consequent, 1) AS place
    FROM (
        SELECT
            unnest(cart_items) AS cart_item,
            generate_subscripts(cart_items, 1) AS cart_place,
            cart_items,
            list_transform(cart_items, lambda held: encode(CAST(held AS VARCHAR))) AS cart_bytes
        FROM (SELECT cart AS cart_items)
    )
    -- An equality gives a lateral join something to look rules up by.
    JOIN query_table(rule_table) ON antecedent[1] = cart_item
    -- The first test is only there for speed: it rules out nearly all. By the second, a repeated item counts once.
    WHERE CASE WHEN list_contains(cart_items, antecedent[-1]) AND cart_place = list_position(cart_items, cart_item)
        THEN len(list_filter(antecedent, lambda needed: NOT (
            list_contains(cart_items, needed)
            AND (typeof(needed) <> 'VARCHAR' OR list_contains(cart_bytes, encode(CAST(needed AS VARCHAR))))
        ))) = 0 END
),
sqlrules_offers AS (
    -- Each item that the cart lacks, once for each rule that offers it.
    SELECT * FROM sqlrules_applied WHERE NOT (
        list_contains(cart_items, item)
        AND (typeof(item) <> 'VARCHAR' OR list_contains(cart_bytes, encode(CAST(item AS VARCHAR))))
    )
),
sqlrules_keyed AS (
    SELECT
        *,
        encode(CAST(row(*COLUMNS('^(segment|item)$')) AS VARCHAR)) AS item_key,
        encode(CAST(row(*COLUMNS('^(segment|no_score)$')) AS VARCHAR)) AS segment_key,
        coalesce(UNPACK(TRY_CAST(COLUMNS('^(score|no_score)$') AS DOUBLE))) AS rule_score
    FROM (SELECT *, CAST(NULL AS DOUBLE) AS no_score FROM sqlrules_offers)
),
sqlrules_best AS (
    SELECT
        COLUMNS('^(segment|segment_key|item|confidence|lift|rule_id|priority)$'),
        sum(TRY_CAST(COLUMNS('^(score|no_score)$') AS DOUBLE)) OVER of_item AS "\1"
    FROM (SELECT *, row_number() OVER (ORDER BY CASE coalesce(rank_by, 'score')
        WHEN 'score' THEN coalesce(rule_score, confidence)
        WHEN 'confidence' THEN confidence
        WHEN 'lift' THEN lift
        WHEN 'support' THEN support
        -- Leverage times N squared, in integers, so that equal leverages tie.
        WHEN 'leverage' THEN CAST(
            CAST("count" AS HUGEINT) * CAST("count" / nullif(support, 0) AS BIGINT)
            - CAST(antecedent_count AS HUGEINT) * consequent_count AS DOUBLE
        )
    END DESC NULLS LAST,
    lift DESC NULLS LAST,
    confidence DESC NULLS LAST,
    "count" DESC,
    len(antecedent) + len(consequent) ASC,
    rule_id ASC, place ASC) AS priority FROM sqlrules_keyed)
    WINDOW of_item AS (PARTITION BY item_key)
    QUALIFY priority = min(priority) OVER of_item
),
sqlrules_ranked AS (
    SELECT *, row_number() OVER (
        PARTITION BY segment_key
        ORDER BY CASE WHEN coalesce(rank_by, 'score') = 'score' THEN offer_score END DESC NULLS LAST, priority ASC
    ) AS rank
    FROM (SELECT *, coalesce(UNPACK(TRY_CAST(COLUMNS('^(score|no_score)$') AS DOUBLE))) AS offer_score FROM sqlrules_best)
)
-- Each offered item once, by its best rule. Scores are whole multiples of one power of two, so their sum is exact.
-- COLUMNS(...) takes in `segment` and `score` where the rules have them. Each segment is ranked apart.
SELECT COLUMNS('^(segment|item)$'), rank, confidence, lift, COLUMNS('^(rule_id|score)$')
FROM sqlrules_ranked
WHERE CASE
    WHEN rank_by = 'score' AND offer_score IS NULL THEN error('These rules have no score')
    WHEN rank_by NOT IN ('score', 'confidence', 'lift', 'leverage', 'support')
        THEN error('rank_by must be score, confidence, lift, leverage or support')
    ELSE rank <= n
END
ORDER BY COLUMNS('^(segment|rank)$') ASC NULLS LAST;
