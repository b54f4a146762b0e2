"""Putting rules to work on baskets: recommendations, matches and recounts."""
