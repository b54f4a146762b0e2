"""`explore`: from a raw sales export to significant rules, a page and an overview, with no option needed.

The package only makes choices: which columns to read (`export`, `money`), which lines are no sales (`non_sales`), and
which thresholds to use (`thresholds`). The rules are those of `mine`, and the page is that of `report`. Start at
`explore.explore`.
"""
