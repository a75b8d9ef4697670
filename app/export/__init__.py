"""The widget as files for a static host."""
