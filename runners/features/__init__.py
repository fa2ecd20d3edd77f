"""Feature extractors: a page image in, a vector out."""
