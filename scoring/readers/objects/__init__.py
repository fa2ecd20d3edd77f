"""DataFrames, dicts and arrays as the input of a benchmark."""
