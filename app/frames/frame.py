"""What a frame is, and how a block of frames is packed for the browser (static/js/blocks.js unpacks it)."""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...sim.arrays import Floats


@dataclass(frozen=True)
class Frame:
    """`text` and `html` fill the elements with those names, and `plots` holds a scene for each named plot.

    `flags` switch markup on and off, and `data` is for the few scripts that need more than words.
    """

    text: Mapping[str, str] = field(default_factory=dict)
    plots: Mapping[str, Any] = field(default_factory=dict)
    html: Mapping[str, Any] = field(default_factory=dict)
    flags: Sequence[str] = ()
    data: Any = None


Block = Mapping[str, Frame]
"""Frames that differ in one setting, keyed by that setting as text. A lone frame has the key ""."""


@dataclass(frozen=True, eq=False)
class Shared:
    """A value that many frames of a block hold. It is packed once, and drawn once."""

    value: Any


@dataclass(frozen=True, eq=False)
class Track:
    """Long arrays, one for each frame, that change steadily from frame to frame. `track[i]` goes in frame i."""

    rows: Floats
    decimals: int

    def __getitem__(self, row: int) -> "TrackRow":
        return TrackRow(self, row)

    def to_bytes(self) -> bytes:
        """Second differences of whole numbers are nearly all tiny, and deflate best one byte plane at a time."""
        whole = np.rint(self.rows * 10.0**self.decimals).astype(np.int32)
        bends = np.diff(whole, n=2, axis=0, prepend=np.zeros((2, whole.shape[1]), np.int32))
        folded = ((bends << 1) ^ (bends >> 31)).astype("<u4", order="C")  # 0, −1, 1, −2, … become 0, 1, 2, 3, …
        return folded.view(np.uint8).reshape(-1, 4).T.tobytes()


@dataclass(frozen=True, eq=False)
class TrackRow:
    track: Track
    row: int


def pack(block: Block) -> str:
    """Lines of JSON (a header, the frames, the shared values), a zero byte, then the tracks; deflated, in base64."""
    shared: dict[Shared, int] = {}
    tracks: dict[Track, int] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, Shared):
            return {"$shared": shared.setdefault(value, len(shared))}
        if isinstance(value, TrackRow):
            return {"$track": tracks.setdefault(value.track, len(tracks)), "row": value.row}
        return vars(value) if isinstance(value, Frame) else np.round(value, 4).tolist()

    encode = json.JSONEncoder(default=plain, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode
    lines = [encode(frame) for frame in block.values()]
    while (written := len(lines) - len(block)) < len(shared):  # A shared value may hold further ones.
        lines.append(encode(list(shared)[written].value))
    header = encode({"frames": list(block), "tracks": [[*track.rows.shape, track.decimals] for track in tracks]})
    text = "\n".join([header, *lines]).encode()
    return base64.b64encode(zlib.compress(b"".join([text, b"\0", *(t.to_bytes() for t in tracks)]), 4)).decode()
