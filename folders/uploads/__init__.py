"""What one visitor has dropped on the Open page, kept on disk as parts that a benchmark is built from."""
