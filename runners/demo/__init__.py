"""The seeded generator of the bundled, synthetic benchmarks: `python -m pagelens.runners.demo OUT`."""
