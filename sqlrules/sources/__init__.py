"""Anything that a user has becomes one relation of lines: (segment, basket, item, weight)."""
