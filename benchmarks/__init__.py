"""Timings of sqlrules, alone and beside its peers. README.md here has the suites and their figures."""
