"""`nudgelab serve`: the page and its blocks over plain HTTP, with no sessions."""
