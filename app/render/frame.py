"""What a frame is, and how a block of frames is packed for the browser (static/js/transport/blocks.js unpacks it)."""

import base64
import json
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...sim.arrays import Floats
from ..settings.conditions import holds, is_possible

_FINE = 64  # parts of a unit in which PackedRows holds its straight line


@dataclass(frozen=True)
class Frame:
    """`text` and `html` fill the elements with those names, and `plots` holds a scene for each named plot.

    `flags` switch its own markup on and off, and `data` is for the few scripts that need more than words.
    All that may be hidden goes in `when`: further frames, each laid over this one while its condition holds.
    """

    text: Mapping[str, str] = field(default_factory=dict)
    plots: Mapping[str, Any] = field(default_factory=dict)
    html: Mapping[str, Any] = field(default_factory=dict)
    flags: Sequence[str] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
    when: Mapping[str, "Frame"] = field(default_factory=dict)


Block = Mapping[str, Frame]
"""Frames that differ in one setting, keyed by that setting as text. A lone frame has the key ""."""


@dataclass(frozen=True, eq=False)
class Conditional:
    """A list of dicts, each shown only while the condition under its key "when", if it has one, holds."""

    items: Sequence[Mapping[str, Any]]


@dataclass(frozen=True, eq=False)
class Shared:
    """A value that many frames of a block hold. It is packed once, and drawn once."""

    value: Any


@dataclass(frozen=True, eq=False)
class PackedRows:
    """Long arrays, one for each frame, that change steadily from frame to frame. `packed[i]` goes in frame i."""

    rows: Floats
    decimals: int

    def __getitem__(self, row: int) -> "PackedRow":
        return PackedRow(self, row)

    def to_bytes(self) -> bytes:
        """The first row, the step to the second, and then how each row's gap from that straight line changes.

        Those are whole numbers, nearly all 0 or tiny, which deflate best one byte plane at a time.
        """
        units = self.rows * 10.0**self.decimals
        fine = _FINE if len(units) > 1 else 1
        line = np.rint(fine * np.diff(units[:2], axis=0, prepend=0))
        gaps = np.rint(units[1:] - (line[0] + np.arange(1, len(units))[:, None] * line[-1]) / fine)
        whole = np.vstack([line, np.diff(gaps, axis=0)]).astype(np.int32)
        folded = ((whole << 1) ^ (whole >> 31)).astype("<u4", order="C")  # 0, −1, 1, −2, … become 0, 1, 2, 3, …
        return folded.view(np.uint8).reshape(-1, 4).T.tobytes()


@dataclass(frozen=True, eq=False)
class PackedRow:
    packed: PackedRows
    row: int


def settled(frame: Frame, flags: Collection[str], rows: dict[tuple[int, int], PackedRow]) -> Frame:
    """A frame as these flags show it, whatever the browser's own are, and without the rest of its block.

    `rows` remembers its long arrays, so that several such frames pack them once.
    """

    def plain(value: Any) -> Any:
        if isinstance(value, Shared):
            return plain(value.value)
        if isinstance(value, PackedRow):
            alone = PackedRows(value.packed.rows[value.row][None], value.packed.decimals)[0]
            return rows.setdefault((id(value.packed), value.row), alone)
        if isinstance(value, Conditional):
            return [plain({**item, "when": ""}) for item in value.items if holds(item.get("when", ""), flags)]
        if isinstance(value, Mapping):
            return {name: plain(each) for name, each in value.items()}
        return [plain(each) for each in value] if isinstance(value, list) else value

    content = {name: plain(getattr(frame, name)) for name in ("text", "plots", "html", "data")}
    for more in (settled(each, flags, rows) for condition, each in frame.when.items() if holds(condition, flags)):
        content = {name: content[name] | getattr(more, name) for name in content}
    return Frame(**content)


def deflated(content: bytes) -> str:
    """In base64, so that it can stand in a page."""
    return base64.b64encode(zlib.compress(content)).decode()


def pack(block: Block, impossible: Collection[str] = ()) -> str:
    """Lines of JSON (a header, the frames, the shared values), a zero byte, then the rows; deflated, in base64.

    Whatever waits for one of the `impossible` terms is left out, with all that only it refers to.
    """
    shared: dict[Shared, int] = {}
    arrays: dict[PackedRows, int] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, Shared):
            return {"$shared": shared.setdefault(value, len(shared))}
        if isinstance(value, PackedRow):
            return {"$rows": arrays.setdefault(value.packed, len(arrays)), "row": value.row}
        if isinstance(value, Conditional):
            return [item for item in value.items if not impossible or is_possible(item.get("when", ""), impossible)]
        if isinstance(value, Frame):
            when = {condition: frame for condition, frame in value.when.items() if is_possible(condition, impossible)}
            return {name: content for name, content in (vars(value) | {"when": when}).items() if content}
        return np.round(value, 4).tolist()

    encode = json.JSONEncoder(default=plain, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode
    lines = [encode(frame) for frame in block.values()]
    while (written := len(lines) - len(block)) < len(shared):  # A shared value may hold further ones.
        lines.append(encode(list(shared)[written].value))
    header = encode({"frames": list(block), "arrays": [[*each.rows.shape, each.decimals] for each in arrays]})
    text = "\n".join([header, *lines]).encode()
    return deflated(b"".join([text, b"\0", *(each.to_bytes() for each in arrays)]))
