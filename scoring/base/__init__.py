"""What every kind of benchmark has, and what its scores must supply."""
