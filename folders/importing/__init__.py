"""The files of a new benchmark, planned from sources that lie elsewhere. Nothing here writes."""
