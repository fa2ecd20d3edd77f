"""What outlives one run of a page: the state of the view, the open benchmarks and uploads."""
