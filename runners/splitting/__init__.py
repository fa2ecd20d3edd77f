"""Running splitters: Retab, the built-in rules, and the user's own function."""
