"""Timings of sqlrules, alone and beside its peers. docs/performance.md has the method and the figures."""
