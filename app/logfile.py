"""The log as CSV."""

from ..sim import Log

COLUMNS = ("velocity", "belief", "nudge", "distance")
HIDDEN_COLUMN = "wind"
HEADER = ",".join(("episode", *COLUMNS))


def log_csv(log: Log, with_wind: bool = False) -> str:
    """Every number is written in full, so that a regression on the file gives the widget's own figures."""
    hidden = (HIDDEN_COLUMN,) if with_wind else ()
    columns = [map(repr, (getattr(log, name) + 0.0).tolist()) for name in (*COLUMNS, *hidden)]
    rows = zip(map(str, range(log.setup.episodes)), *columns, strict=True)
    return "\n".join([",".join((HEADER, *hidden)), *map(",".join, rows), ""])
