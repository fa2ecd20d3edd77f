"""Scores from Python objects: plain lists, DataFrames, dicts and arrays."""
