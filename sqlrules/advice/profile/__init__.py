"""Take a source, and give its `Profile`: what the baskets look like, and which thresholds suit them.

Start with `survey`, which calls the other modules in turn.
"""
