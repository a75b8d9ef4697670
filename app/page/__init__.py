"""All the sections put together: every setting, links, requests for blocks, and the markup of a page."""
