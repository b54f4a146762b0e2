"""`profile`: what the baskets look like, and which thresholds suit them."""
