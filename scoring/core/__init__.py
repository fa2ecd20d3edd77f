"""The terms that every layer uses: metrics, tallies, settings, segments and notes."""
