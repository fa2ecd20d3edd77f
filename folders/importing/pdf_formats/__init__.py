"""Formats of truth that lie within PDFs, which `scoring` never opens. Each file has a `FORMAT`."""
