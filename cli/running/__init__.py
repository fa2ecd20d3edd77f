"""The work of `pagelens run`, for each kind of benchmark. It is imported only when that command runs."""
