"""Making, checking and packing benchmark folders."""
