"""Small tools that the rest of the library shares."""
