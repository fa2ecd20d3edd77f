"""Attributes of items, and the slices of a benchmark that they select."""
