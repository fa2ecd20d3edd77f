"""Producing results: local models, vendors' services, and the bundled benchmarks."""
