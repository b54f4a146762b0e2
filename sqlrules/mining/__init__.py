"""From transactions to itemsets or rules, in item ids. A search that passes `max_results` ends in a refusal."""
