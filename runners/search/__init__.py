"""Baselines that search the text of pages with text queries."""
