"""FP-growth in Numba kernels: the package takes encoded baskets and a `Search`, and gives a table of itemsets.

Items are ranks here: 1 is the commonest, and 0 marks a tree's root. Start with `engine`, then `tree` and `growth`.
`parallel` shares a tree's items among threads, each with a `worker`.
"""
