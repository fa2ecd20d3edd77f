"""Views of a splitting benchmark."""
