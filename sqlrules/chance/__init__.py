"""What chance alone would give: a model that allows for basket size, and the test of a count against it."""
