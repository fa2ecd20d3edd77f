"""What outlives one run of a page: the URL, open benchmarks, and the routes for pictures."""
