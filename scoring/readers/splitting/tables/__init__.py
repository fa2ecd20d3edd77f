"""The parts of the splitting table reader: its cells, and tables with a row for each page."""
