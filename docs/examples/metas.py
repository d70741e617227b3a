# SPDX-License-Identifier: MIT
"""Plays a file through an analyser, and reads the regions and contours in its meta with NumPy."""

from collections.abc import Iterator
from typing import Any

import gi
import numpy as np
from numpy.typing import NDArray

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

# The structs of relax.h.
ITEM_TYPES = {
    "regions": np.dtype(
        [("id", "u8"), ("cx", "f8"), ("cy", "f8"), ("mean", "f8")]
        + [(name, "i4") for name in ("class", "x", "y", "width", "height", "area", "age")]
        + [("first_point", "i4"), ("n_points", "i4"), ("reserved", "3u4")]
    ),
    "contours": np.dtype(
        [("first_point", "i4"), ("n_points", "i4"), ("strength", "f4"), ("closed", "u4")]
        + [("reserved", "2u4")]
    ),
    "points": np.dtype("2f4"),
}


def array(fields: Gst.Structure, name: str) -> NDArray[Any]:
    return np.frombuffer(fields.get_value(name).get_data(), ITEM_TYPES[name])


def play(path: str, analyser: str, meta: str) -> Iterator[Gst.Structure]:
    """The fields of each frame's meta, which last until the next frame is asked for."""
    Gst.init([])
    pipeline = Gst.parse_launch(
        f"filesrc name=file ! decodebin ! {analyser} ! appsink name=sink sync=false max-buffers=2"
    )
    pipeline.get_by_name("file").props.location = path
    sink = pipeline.get_by_name("sink")
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while not (error := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR)):
            if sample := sink.emit("try-pull-sample", Gst.SECOND // 10):
                frame = sample.get_buffer()  # The meta lives only as long as its buffer.
                yield frame.get_custom_meta(meta).get_structure()
            elif sink.props.eos:
                return
        raise SystemExit(error.parse_error().gerror.message)
    finally:
        pipeline.set_state(Gst.State.NULL)
