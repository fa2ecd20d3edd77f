"""Splitting: a document is divided into typed segments. Pages count from 1, and ranges include both ends."""
