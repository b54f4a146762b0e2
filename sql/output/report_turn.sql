-- A rule's rank within its segment.
row_number() OVER (PARTITION BY segment ORDER BY measure DESC, count DESC, rule_id ASC) ASC,
