"""Styles, templates and scripts of the page."""
