"""Serving the page with Tornado and Panel."""
