-- Among the baskets of one item, the commonest other item: the pair's count, the partner's count, and N.
SELECT held.count, least(codes.count, baskets), baskets
FROM $codes AS codes
JOIN $held AS held USING (code)
WHERE code <> $code
ORDER BY held.count DESC, item ASC
LIMIT 1
