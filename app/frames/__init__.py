"""Frames: all that a view shows for one setting, as plain arrays and finished strings."""
