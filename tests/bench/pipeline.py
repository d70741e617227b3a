# SPDX-License-Identifier: MIT
"""Pushes arrays through a GStreamer pipeline fragment, one at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import gi
import numpy as np

from scenes import Image

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

Gst.init(None)

Filter = Callable[[Iterable[Image]], list[Image]]

GSTREAMER_VERSION = Gst.version_string()
FRAME_RATE = 30
PATIENCE = 20  # seconds for a frame
ROW_ALIGNMENT = 4  # GStreamer's, in bytes
CHANNELS = {"GRAY8": 1, "RGB": 3}


def has_element(name: str) -> bool:
    return Gst.ElementFactory.find(name) is not None


def _caps(frame: Image) -> str:
    name = "RGB" if frame.ndim == 3 else "GRAY16_LE" if frame.dtype == np.uint16 else "GRAY8"
    height, width = frame.shape[:2]
    return f"video/x-raw,format={name},width={width},height={height},framerate={FRAME_RATE}/1"


def _to_bytes(frame: Image) -> bytes:
    rows = np.ascontiguousarray(frame).reshape(len(frame), -1).view(np.uint8)
    padding = -rows.shape[1] % ROW_ALIGNMENT
    return (np.pad(rows, ((0, 0), (0, padding))) if padding else rows).tobytes()


class Stream:
    """Takes grey, 16-bit grey or RGB arrays, and gives arrays in the `output` format."""

    def __init__(self, fragment: str, output: str) -> None:
        self.pipeline = Gst.parse_launch(
            f"appsrc name=source format=time ! {fragment} ! video/x-raw,format={output}"
            " ! appsink name=sink sync=false"
        )
        self._source = self.pipeline.get_by_name("source")
        self._sink = self.pipeline.get_by_name("sink")
        self._channels = CHANNELS[output]
        self._caps = ""
        self._count = 0

    def process(self, frame: Image) -> Image:
        if self._caps != _caps(frame):
            self._caps = _caps(frame)
            self._source.props.caps = Gst.Caps.from_string(self._caps)
        buffer = Gst.Buffer.new_wrapped(_to_bytes(frame))
        buffer.pts = self._count * Gst.SECOND // FRAME_RATE
        self._count += 1
        self._source.emit("push-buffer", buffer)

        sample = self._sink.emit("try-pull-sample", PATIENCE * Gst.SECOND)
        if sample is None:
            error = self.pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR)
            raise RuntimeError(error.parse_error() if error else "no frame came out")
        result = sample.get_buffer()
        rows = np.frombuffer(result.extract_dup(0, result.get_size()), np.uint8)
        pixels = rows.reshape(len(frame), -1)[:, : frame.shape[1] * self._channels]
        return pixels.reshape(len(frame), -1, self._channels) if self._channels > 1 else pixels


@contextmanager
def playing(fragment: str, output: str = "GRAY8") -> Iterator[Stream]:
    stream = Stream(fragment, output)
    stream.pipeline.set_state(Gst.State.PLAYING)
    try:
        yield stream
    finally:
        stream.pipeline.set_state(Gst.State.NULL)


def element(fragment: str, output: str = "GRAY8") -> Filter:
    """A filter that plays its frames as one stream."""

    def play(frames: Iterable[Image]) -> list[Image]:
        with playing(fragment, output) as stream:
            return [stream.process(frame) for frame in frames]

    return play
