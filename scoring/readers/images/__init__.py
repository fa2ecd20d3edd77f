"""The readers of an image benchmark: labels, predictions, rankings and embeddings."""
