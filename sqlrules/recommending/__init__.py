"""Recommending: from baskets to a feed of scored rules, and from any rules to offers for a cart or for many baskets."""
