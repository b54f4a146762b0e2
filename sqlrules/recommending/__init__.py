"""Recommending takes stored rules and a cart or many baskets, and gives the best items to offer.

Start with `query`, the SQL that defines the offers and their order, which `recommend` runs for one cart.
`recommend_all` and `backtest` work on many baskets, and `serving` on one cart after another from memory, all with the
kernels of `choosing`. `feed` takes baskets, and gives the scored rules of `bought_together`.
"""
