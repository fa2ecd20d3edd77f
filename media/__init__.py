"""Page pictures: finding a PDF or an image, downloading it, and rendering it."""
