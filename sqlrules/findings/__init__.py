"""Themes and substitutes, which need no threshold. The package takes a `MiningTask`, and gives a result's tables.

Start with `themes` or `substitutes`. Both compare pairs of items with chance, in `pairs`. `clusters` grows themes from
the significant pairs, and `confirmation` drops the themes that stronger ones explain.
"""
