"""The runs in the order they were made."""
