"""Take a `MiningTask`, and give the tables of itemsets or rules that a run stores.

Start with `rules` or `itemsets`. Both search in item ids, and `decode` then turns the ids back into the user's items. A
search that passes `max_results` ends in a refusal.
"""
