"""Step 1, settings: their schema in param, the rules between them, their text, and the conditions that they give."""
