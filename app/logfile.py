"""The log as CSV."""

from ..sim import Log

COLUMNS = ("velocity", "belief", "nudge", "distance")
HIDDEN_COLUMN = "wind"
_NAMES = {False: COLUMNS, True: (*COLUMNS, HIDDEN_COLUMN)}  # by whether the wind is included
HEADERS = {with_wind: f"episode,{','.join(names)}\n" for with_wind, names in _NAMES.items()}


def log_csv(log: Log, with_wind: bool = False) -> str:
    """Every number is written in full, so that a regression on the file gives the widget's own figures."""
    columns = [map(repr, (getattr(log, name) + 0.0).tolist()) for name in _NAMES[with_wind]]
    rows = zip(map(str, range(log.setup.episodes)), *columns, strict=True)
    return HEADERS[with_wind] + "\n".join([*map(",".join, rows), ""])
