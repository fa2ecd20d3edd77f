"""A file for each page. A page lays out views, and computes nothing."""
