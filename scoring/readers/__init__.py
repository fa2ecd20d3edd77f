"""Readers turn a benchmark's files into records of what was saved."""
