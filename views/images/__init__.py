"""Views of an image benchmark."""
