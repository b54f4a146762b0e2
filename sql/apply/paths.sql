-- The trie's nodes: every prefix of an itemset that is looked for.
SELECT CAST(row_number() OVER () AS INTEGER) AS node, ids
FROM (
    SELECT DISTINCT unnest(list_transform(ids, lambda id, length: ids[:length])) AS ids
    FROM (SELECT DISTINCT ids FROM ($wanted))
)
