"""The readers of a splitting benchmark: its truth, its results and its label map."""
