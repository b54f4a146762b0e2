"""`bought_together`: a few dozen pair rules for each item, with scores that are fitted to recommend."""
