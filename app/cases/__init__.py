"""Case files: reading, checking and writing them."""
