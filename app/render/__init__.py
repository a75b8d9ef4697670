"""Step 3, frames: what every view is made with, from the record of a section to the packing of its frames."""
