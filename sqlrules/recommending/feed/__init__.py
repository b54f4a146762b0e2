"""The feed of `bought_together` takes transactions, and gives each item a few dozen pair rules with fitted scores.

Start with `bought_together`. It draws a `sample` of baskets, for which `scoring` finds each item's `neighbours`, fits
scores by `descent` with the hyperparameters from `tuning`, and keeps the best rules by `pruning`.
"""
