-- Results in format 2, as release 0.2.0 stored them and a backup restores them, with their synthetic source.
-- Never edit this file.

CREATE TABLE sales AS
FROM (VALUES
    (1, 'bread', 'Bread', 2), (1, 'jam', 'Jam', 3), (2, 'bread', 'Bread', 2), (2, 'jam', 'Jam', 3),
    (3, 'bread', 'Bread', 2), (4, 'tea', 'Tea', 5)
) AS lines(basket, item, name, price);

CREATE TABLE recount(rule_id BIGINT, antecedent VARCHAR[], antecedent_labels VARCHAR[], consequent VARCHAR[], consequent_labels VARCHAR[], count BIGINT, antecedent_count BIGINT, consequent_count BIGINT, support DOUBLE, confidence DOUBLE, lift DOUBLE, baskets BIGINT, mined_confidence DOUBLE, mined_lift DOUBLE, CHECK(('sqlrules {"format": 2, "result": "recount", "suffix": "", "kind": "evaluation", "columns": ["rule_id", "antecedent", "antecedent_labels", "consequent", "consequent_labels", "count", "antecedent_count", "consequent_count", "support", "confidence", "lift", "baskets", "mined_confidence", "mined_lift"], "written_at": "2027-01-02T17:06:41.432779"}' IS NOT NULL)));

INSERT INTO recount VALUES
    ('4586375073163939120', '[bread]', '[Bread]', '[jam]', '[Jam]', '2', '3', '2', '0.5', '0.6666666666666666', '1.3333333333333333', '4', '0.6666666666666666', '1.3333333333333333'),
    ('8258850246416891011', '[jam]', '[Jam]', '[bread]', '[Bread]', '2', '2', '3', '0.5', '1.0', '1.3333333333333333', '4', '1.0', '1.3333333333333333');

CREATE TABLE rules(rule_id BIGINT, antecedent VARCHAR[], consequent VARCHAR[], count BIGINT, antecedent_count BIGINT, consequent_count BIGINT, support DOUBLE, confidence DOUBLE, lift DOUBLE, CHECK(('sqlrules {"format": 2, "result": "rules", "suffix": "", "kind": "rules", "columns": ["rule_id", "antecedent", "consequent", "count", "antecedent_count", "consequent_count", "support", "confidence", "lift"], "written_at": "2027-01-02T17:06:41.245171"}' IS NOT NULL)));

INSERT INTO rules VALUES
    ('8258850246416891011', '[jam]', '[bread]', '2', '2', '3', '0.5', '1.0', '1.3333333333333333'),
    ('4586375073163939120', '[bread]', '[jam]', '2', '3', '2', '0.5', '0.6666666666666666', '1.3333333333333333');

CREATE TABLE rules_itemsets(items VARCHAR[], size INTEGER, count BIGINT, support DOUBLE, CHECK(('sqlrules {"format": 2, "result": "rules", "suffix": "_itemsets", "kind": "rules", "columns": ["items", "size", "count", "support"], "written_at": "2027-01-02T17:06:41.245171"}' IS NOT NULL)));

INSERT INTO rules_itemsets VALUES
    ('[bread]', '1', '3', '0.75'),
    ('[jam]', '1', '2', '0.5'),
    ('[tea]', '1', '1', '0.25'),
    ('[bread, jam]', '2', '2', '0.5');

CREATE TABLE rules_labels(item VARCHAR, "label" VARCHAR, CHECK(('sqlrules {"format": 2, "result": "rules", "suffix": "_labels", "kind": "rules", "columns": ["item", "label"], "written_at": "2027-01-02T17:06:41.245171"}' IS NOT NULL)));

INSERT INTO rules_labels VALUES
    ('jam', 'Jam'),
    ('tea', 'Tea'),
    ('bread', 'Bread');

CREATE TABLE rules_run(format INTEGER, "version" VARCHAR, finished_at TIMESTAMP, "source" VARCHAR, "options" JSON, baskets BIGINT, skipped_rows BIGINT, min_count BIGINT, engine VARCHAR, itemsets BIGINT, rules BIGINT, "seconds" DOUBLE, source_files VARCHAR[], catalogue VARCHAR[], basket_sizes STRUCT(lines BIGINT, baskets BIGINT)[], CHECK(('sqlrules {"format": 2, "result": "rules", "suffix": "_run", "kind": "rules", "columns": ["format", "version", "finished_at", "source", "options", "baskets", "skipped_rows", "min_count", "engine", "itemsets", "rules", "seconds", "source_files", "catalogue", "basket_sizes"], "written_at": "2027-01-02T17:06:41.245171"}' IS NOT NULL)));

INSERT INTO rules_run VALUES
    ('2', '0.2.0', '2027-01-02 17:06:41.245171', 'sales', '{"basket": ["basket"], "item": "item", "where": null, "shape": null, "columns": [], "bins": null, "ignore_case": false, "delimiter": null, "encoding": null, "sheet": null, "decimal": null, "date_order": null, "max_basket_size": null, "segment": null, "levels": [], "weight": null, "customer": null, "min_support": null, "min_count": 1, "min_confidence": 0.5, "min_lift": null, "min_customers": null, "min_length": null, "max_length": null, "max_antecedent": null, "max_consequent": null, "antecedent": [], "consequent": [], "containing": [], "exclude": [], "across": null, "non_redundant": false, "max_p": null, "baseline": null, "adjust": true, "top": null, "rank_by": null, "keep": "all", "n": null, "within": null, "amount": null, "labels": "name", "engine": "auto", "max_results": 20000000}', '4', '0', '1', 'apriori', '4', '2', '0.14181680799993046', '[]', '[bread, jam, tea]', '[{''lines'': 1, ''baskets'': 2}, {''lines'': 2, ''baskets'': 2}]');

CREATE TABLE themes(theme INTEGER, items VARCHAR[], size INTEGER, baskets BIGINT, count BIGINT, expected_count DOUBLE, adjusted_lift DOUBLE, p_value DOUBLE, CHECK(('sqlrules {"format": 2, "result": "themes", "suffix": "", "kind": "themes", "columns": ["theme", "items", "size", "baskets", "count", "expected_count", "adjusted_lift", "p_value"], "written_at": "2027-01-02T17:06:42.998388"}' IS NOT NULL)));

INSERT INTO themes VALUES
    ('1', '[bread, jam]', '2', '120', '120', '90.0', '1.3333333333333333', '3.970285311005888e-23');

CREATE TABLE themes_run(format INTEGER, "version" VARCHAR, finished_at TIMESTAMP, "source" VARCHAR, "options" JSON, baskets BIGINT, skipped_rows BIGINT, "seconds" DOUBLE, source_files VARCHAR[], catalogue VARCHAR[], basket_sizes STRUCT(lines BIGINT, baskets BIGINT)[], CHECK(('sqlrules {"format": 2, "result": "themes", "suffix": "_run", "kind": "themes", "columns": ["format", "version", "finished_at", "source", "options", "baskets", "skipped_rows", "seconds", "source_files", "catalogue", "basket_sizes"], "written_at": "2027-01-02T17:06:42.998388"}' IS NOT NULL)));

INSERT INTO themes_run VALUES
    ('2', '0.2.0', '2027-01-02 17:06:42.998388', 'SELECT * REPLACE (basket + 4 * copy AS basket) FROM sales, range(60) AS copies(copy)', '{"basket": ["basket"], "item": "item", "where": null, "shape": null, "columns": [], "bins": null, "ignore_case": false, "delimiter": null, "encoding": null, "sheet": null, "decimal": null, "date_order": null, "max_basket_size": null, "segment": null, "levels": [], "weight": null, "customer": null, "min_support": null, "min_count": null, "min_confidence": 0.5, "min_lift": null, "min_customers": null, "min_length": null, "max_length": null, "max_antecedent": null, "max_consequent": null, "antecedent": [], "consequent": [], "containing": [], "exclude": [], "across": null, "non_redundant": false, "max_p": 0.05, "baseline": "plain", "adjust": true, "top": null, "rank_by": null, "keep": "all", "n": 20, "within": null, "amount": null, "labels": null, "engine": "auto", "max_results": 20000000}', '240', '0', '1.5136706339999364', '[]', '[bread, jam, tea]', '[{''lines'': 1, ''baskets'': 120}, {''lines'': 2, ''baskets'': 120}]');

CREATE VIEW rules_items AS SELECT * FROM ((SELECT rule_id, 'antecedent' AS side, unnest(antecedent) AS item FROM rules) UNION ALL (SELECT rule_id, 'consequent' AS side, unnest(consequent) AS item FROM rules)) WHERE ('sqlrules {"format": 2, "result": "rules", "suffix": "_items", "kind": "rules", "columns": ["rule_id", "side", "item"], "written_at": "2027-01-02T17:06:41.245171"}' IS NOT NULL);

CREATE VIEW rules_measures AS SELECT * FROM (SELECT * EXCLUDE (excess, total, c, a, n), (excess / (total * total)) AS leverage, CASE  WHEN ((a > n)) THEN (((a * (total - c)) / (total * (a - n)))) WHEN ((c < total)) THEN (CAST('infinity' AS DOUBLE)) ELSE NULL END AS conviction, (excess / "nullif"((a * (total - c)), 0)) AS certainty, (excess / (a * total)) AS added_value, (n / ((a + c) - n)) AS jaccard, (n / sqrt((a * c))) AS cosine, (((n / a) + (n / c)) / 2) AS kulczynski, (abs((a - c)) / ((a + c) - n)) AS imbalance, (excess / "nullif"(greatest((n * (total - a)), (a * (c - n))), 0)) AS zhang, CASE  WHEN (((a > n) AND (c > n))) THEN (((n * (((total - a) - c) + n)) / ((a - n) * (c - n)))) WHEN (((((total - a) - c) + n) > 0)) THEN (CAST('infinity' AS DOUBLE)) ELSE NULL END AS odds_ratio, (excess / "nullif"(sqrt((((a * c) * (total - a)) * (total - c))), 0)) AS phi, (((total * excess) * excess) / "nullif"((((a * c) * (total - a)) * (total - c)), 0)) AS chi_squared FROM (SELECT "rule".*, CAST("rule".count AS DOUBLE) AS n, CAST("rule".antecedent_count AS DOUBLE) AS a, CAST("rule".consequent_count AS DOUBLE) AS c, CAST(run.baskets AS DOUBLE) AS total, CAST(((CAST("rule".count AS HUGEINT) * run.baskets) - (CAST("rule".antecedent_count AS HUGEINT) * "rule".consequent_count)) AS DOUBLE) AS excess FROM (rules AS "rule" INNER JOIN rules_run AS run ON (true)))) WHERE ('sqlrules {"format": 2, "result": "rules", "suffix": "_measures", "kind": "rules", "columns": ["rule_id", "antecedent", "consequent", "count", "antecedent_count", "consequent_count", "support", "confidence", "lift", "leverage", "conviction", "certainty", "added_value", "jaccard", "cosine", "kulczynski", "imbalance", "zhang", "odds_ratio", "phi", "chi_squared"], "written_at": "2027-01-02T17:06:41.245171"}' IS NOT NULL);

CREATE VIEW themes_items AS SELECT * FROM (SELECT theme, unnest(items) AS item FROM themes) WHERE ('sqlrules {"format": 2, "result": "themes", "suffix": "_items", "kind": "themes", "columns": ["theme", "item"], "written_at": "2027-01-02T17:06:42.998388"}' IS NOT NULL);

CREATE MACRO sqlrules_recommend (rule_table, cart, n := 5, rank_by := 'confidence', sqlrules_revision_2 := NULL) AS TABLE (WITH sqlrules_offers AS (SELECT *, unnest(consequent) AS item, generate_subscripts(consequent, 1) AS place, true AS any_item FROM ((SELECT unnest(cart_items) AS cart_item, cart_items, list_transform(cart_items, (lambda held: encode(CAST(held AS VARCHAR)))) AS cart_bytes FROM (SELECT cart AS cart_items)) INNER JOIN query_table(rule_table) ON ((antecedent[1] = cart_item))) WHERE CASE  WHEN (list_contains(cart_items, antecedent[-1])) THEN ((len(list_filter(antecedent, (lambda needed: (NOT (list_contains(cart_items, needed) AND ((typeof(needed) != 'VARCHAR') OR list_contains(cart_bytes, encode(CAST(needed AS VARCHAR))))))))) = 0)) ELSE NULL END), sqlrules_ordered AS (SELECT COLUMNS('^(segment|item|confidence|lift|rule_id)$'), encode(CAST("row"(UNPACK(COLUMNS('^(segment|item)$'))) AS VARCHAR)) AS item_key, encode(CAST("row"(UNPACK(COLUMNS('^(segment|any_item)$'))) AS VARCHAR)) AS segment_key, row_number() OVER (ORDER BY CASE  WHEN ((rank_by = 'confidence')) THEN (confidence) WHEN ((rank_by = 'lift')) THEN (lift) WHEN ((rank_by = 'support')) THEN (support) WHEN ((rank_by = 'leverage')) THEN (CAST(((CAST(count AS HUGEINT) * CAST((count / "nullif"(support, 0)) AS BIGINT)) - (CAST(antecedent_count AS HUGEINT) * consequent_count)) AS DOUBLE)) ELSE NULL END DESC NULLS LAST, lift DESC NULLS LAST, confidence DESC NULLS LAST, count DESC, (len(antecedent) + len(consequent)) ASC, rule_id ASC, place ASC) AS priority FROM sqlrules_offers WHERE (NOT (list_contains(cart_items, item) AND ((typeof(item) != 'VARCHAR') OR list_contains(cart_bytes, encode(CAST(item AS VARCHAR))))))), sqlrules_ranked AS (SELECT *, row_number() OVER (PARTITION BY segment_key ORDER BY priority ASC) AS rank FROM (SELECT * FROM sqlrules_ordered QUALIFY (row_number() OVER (PARTITION BY item_key ORDER BY priority ASC) = 1))) SELECT COLUMNS('^(segment|item)$'), rank, confidence, lift, rule_id FROM sqlrules_ranked WHERE CASE  WHEN ((rank_by IN ('confidence', 'lift', 'leverage', 'support'))) THEN ((rank <= n)) ELSE "error"('rank_by must be confidence, lift, leverage or support') END ORDER BY COLUMNS('^(segment|rank)$') ASC NULLS LAST);
