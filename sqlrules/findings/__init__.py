"""What needs no threshold: themes and substitutes. Both compare pairs of items with chance."""
