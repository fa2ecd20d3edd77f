"""The library's functions and classes. `pagelens.scoring` exports them."""
