"""Images: pages are classified and retrieved. An image is a position in arrays, never an object."""
