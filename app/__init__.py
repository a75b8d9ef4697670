"""Everything that a person touches: settings, cards, pages, the export and the command line."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .cards import AdjustCard, EnsembleCard, ExperimentsCard, LogCard, PlayCard, ReplayCard
    from .page.schema import PageSettings

__all__ = ["AdjustCard", "EnsembleCard", "ExperimentsCard", "LogCard", "PageSettings", "PlayCard", "ReplayCard"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that commands which need no Panel do not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".page.schema" if name == "PageSettings" else ".cards", __name__), name)
