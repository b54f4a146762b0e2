"""What chance alone would give. The package takes baskets or counts, and gives expected counts and p-values.

Start with `baseline`, which fits the model of basket sizes in `model`. `significance` tests a count against its
expected count, with the arithmetic in `fisher`. `change` tests whether a rule differs between two sets of baskets.
"""
