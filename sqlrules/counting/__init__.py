"""Any given itemsets on any lines: which baskets hold them, how many, and for what amount.

`baskets.number_baskets` turns the lines into integers, `trie.build_trie` indexes the itemsets, and
`matching` walks each basket down the trie.
"""
