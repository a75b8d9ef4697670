"""The log's causal diagram, and which of its paths an adjustment leaves open (d-separation).

It is for balls that meet no wall. A bounce also depends on the ball's position, which the log's models never use.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from .setup import LogSetup

Arrow = tuple[str, str]
Path = tuple[str, ...]

KICKS: dict[str, tuple[str, str]] = {
    "earlier_kicks": ("belief", "velocity"),
    "later_kicks": ("later_velocity", "distance"),
}
"""The kicks before the nudge and those after it. Nobody measures them, and each is a common cause of two variables."""

ARROWS: tuple[Arrow, ...] = (
    ("wind", "belief"),
    ("wind", "velocity"),
    ("wind", "nudge"),
    ("wind", "later_velocity"),
    ("wind", "distance"),
    ("dice", "nudge"),
    ("velocity", "later_velocity"),
    ("velocity", "distance"),
    ("nudge", "later_velocity"),
    ("nudge", "distance"),
    ("later_velocity", "distance"),
    *((kicks, effect) for kicks, effects in KICKS.items() for effect in effects),
)


@dataclass(frozen=True)
class Diagram:
    arrows: tuple[Arrow, ...] = ARROWS

    @classmethod
    def of(cls, setup: LogSetup) -> "Diagram":
        """Without the arrows that these settings cut."""
        cut = {("wind", "nudge"): not setup.is_confounded, ("dice", "nudge"): setup.noise == 0}
        return cls(tuple(arrow for arrow in ARROWS if not cut.get(arrow)))

    def parents(self, node: str) -> set[str]:
        return {cause for cause, effect in self.arrows if effect == node}

    def children(self, node: str) -> set[str]:
        return {effect for cause, effect in self.arrows if cause == node}

    def with_descendants(self, node: str) -> set[str]:
        return {node}.union(*map(self.with_descendants, self.children(node)))

    def _paths_on_from(self, path: Path, end: str) -> Iterator[Path]:
        if path[-1] == end:
            yield path
            return
        for node in sorted((self.parents(path[-1]) | self.children(path[-1])) - set(path)):
            yield from self._paths_on_from((*path, node), end)

    def _lets_through(self, path: Path, at: int, given: Collection[str]) -> bool:
        before, node, after = path[at - 1 : at + 2]
        is_collider = {before, after} <= self.parents(node)
        return not self.with_descendants(node).isdisjoint(given) if is_collider else node not in given

    def open_paths(self, given: Collection[str], start: str = "nudge", end: str = "distance") -> list[Path]:
        """The paths that carry an association while `given` is held fixed, shortest first."""
        paths = sorted(self._paths_on_from((start,), end), key=len)
        return [path for path in paths if all(self._lets_through(path, at, given) for at in range(1, len(path) - 1))]

    def arrows_along(self, path: Path) -> list[Arrow]:
        return [(one, other) if (one, other) in self.arrows else (other, one) for one, other in pairwise(path)]

    def is_causal(self, path: Path) -> bool:
        return all(step in self.arrows for step in pairwise(path))

    def back_doors(self, given: Collection[str]) -> list[Path]:
        """The open paths from the nudge to the distance that begin with an arrow into the nudge."""
        return [path for path in self.open_paths(given) if path[1] in self.parents("nudge")]

    def blocks_effect(self, given: Collection[str]) -> bool:
        return not self.with_descendants("nudge").isdisjoint(given)

    def loses_positivity(self, given: Collection[str]) -> bool:
        """The nudge has no causes beyond those drawn, so it cannot vary once they are all held fixed."""
        return self.parents("nudge") <= set(given)
