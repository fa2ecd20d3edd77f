"""Intervals, tests and bounds. They see counts, and no benchmark."""
