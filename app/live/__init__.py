"""`nudgelab live`: the widget on the teacher's projector, and votes and rolls from the class's phones."""
