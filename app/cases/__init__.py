"""Experiment-choice cases as files: reading, writing and scoring them, and the `nudgelab cases` commands."""
