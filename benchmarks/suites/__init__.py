"""One module for each question. Each has a `run()` that prints its tables."""
