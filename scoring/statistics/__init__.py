"""What is computed from the counts of any kind of benchmark: intervals, tests and sweeps."""
