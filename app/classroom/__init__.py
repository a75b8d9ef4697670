"""Homework and marks: teachers' tables in, a world for each student, and marks worked out from their links."""
