"""Programs for those who work on pagelens. They are not in the wheel."""
