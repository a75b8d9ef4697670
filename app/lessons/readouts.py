"""How numbers are written, on the page and in the report."""

from collections.abc import Mapping, Sequence

NONE = "none"


def fixed(value: float | None, decimals: int = 2) -> str:
    return NONE if value is None else f"{value:z.{decimals}f}".replace("-", "−")


def signed(value: float, decimals: int = 2) -> str:
    return ("+" if round(value, decimals) > 0 else "") + fixed(value, decimals)


def fine(value: float | None) -> str:
    """Two decimals, or up to four to keep two digits of a small number."""
    size = abs(value or 1)
    return fixed(value, 2 if size >= 0.0995 else 3 if size >= 0.00995 else 4)


def percent(share: float, decimals: int = 0) -> str:
    return f"{100 * share:.{decimals}f}\N{NO-BREAK SPACE}%"


def metres(value: float | None) -> str:
    return f"{fixed(value)}\N{NO-BREAK SPACE}m"


def speed(value: float) -> str:
    return f"{signed(value)}\N{NO-BREAK SPACE}m/s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def below(value: float, other: float) -> bool:
    """Compare as shown, so that no sentence ranks two numbers that read the same."""
    return round(value, 2) < round(other, 2)


def is_percent(name: str) -> bool:
    return name.startswith(("unexplained", "free_share", "wall_share"))


def written(name: str, value: float | None) -> str:
    """A readout as the page shows it."""
    if value is None:
        return NONE
    if isinstance(value, int):
        return str(value)
    if is_percent(name):
        return percent(value, 1 if name == "wall_share" else 0)
    if name.startswith(("standard_error", "robust_error", "error_", "spread_", "bootstrap_spread", "question_error")):
        return fine(value)
    return fixed(value)


def all_written(readouts: Mapping[str, float | None]) -> dict[str, str]:
    return {name: written(name, value) for name, value in readouts.items()}
