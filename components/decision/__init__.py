"""The parts of the Decision page."""
