"""Text, JSON, tables and workbooks. Nothing here knows what a benchmark is."""
