"""Rules. The package takes frequent itemsets, whichever engine found them, and gives the rules that are kept.

Start with `generate`, which makes the confident rules, and `select`, which passes them through the filters. `bounds`
drives both, and skips the itemsets whose rules cannot be kept. The other modules each hold a filter or a measure.
"""
