"""Tables and scores as files: CSV, Markdown, LaTeX and JSON."""
