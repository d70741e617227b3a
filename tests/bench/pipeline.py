# SPDX-License-Identifier: MIT
"""Pushes arrays through a GStreamer pipeline fragment, one at a time."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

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
CHANNELS = {"GRAY8": 1, "RGB": 3, "RGBA": 4}


def raw_caps(name: str, width: int, height: int) -> str:
    return f"video/x-raw,format={name},width={width},height={height},framerate={FRAME_RATE}/1"


def _caps(frame: Image) -> str:
    name = "RGB" if frame.ndim == 3 else "GRAY16_LE" if frame.dtype == np.uint16 else "GRAY8"
    return raw_caps(name, frame.shape[1], frame.shape[0])


def _to_bytes(frame: Image) -> bytes:
    rows = np.ascontiguousarray(frame).reshape(len(frame), -1).view(np.uint8)
    padding = -rows.shape[1] % ROW_ALIGNMENT
    return (np.pad(rows, ((0, 0), (0, padding))) if padding else rows).tobytes()


def _bytes_of(buffer: Gst.Buffer) -> Image:
    return np.frombuffer(buffer.extract_dup(0, buffer.get_size()), np.uint8)


class Stream:
    """Takes grey, 16-bit grey or RGB arrays, and gives arrays in the `output` format.

    Without one, the fragment may put out anything, and it comes as a flat array of bytes."""

    def __init__(self, fragment: str, output: str | None) -> None:
        wanted = f" ! video/x-raw,format={output}" if output else ""
        self.pipeline = Gst.parse_launch(
            f"appsrc name=source format=time ! {fragment}{wanted} ! appsink name=sink sync=false"
        )
        self._source = self.pipeline.get_by_name("source")
        self._sink = self.pipeline.get_by_name("sink")
        self._channels = CHANNELS[output] if output else None
        self._caps = ""
        self.count = 0

    def process(self, frame: Image, caps: str = "") -> Image:
        """`caps` describe a frame whose format its shape does not tell."""
        caps = caps or _caps(frame)
        if self._caps != caps:
            self._caps = caps
            self._source.props.caps = Gst.Caps.from_string(self._caps)
        buffer = Gst.Buffer.new_wrapped(_to_bytes(frame))
        buffer.pts = self.count * Gst.SECOND // FRAME_RATE
        self.count += 1
        self._source.emit("push-buffer", buffer)

        sample = self._sink.emit("try-pull-sample", PATIENCE * Gst.SECOND)
        if sample is None:
            error = self.pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR)
            raise RuntimeError(error.parse_error() if error else "no frame came out")
        rows = _bytes_of(sample.get_buffer())
        if not self._channels:
            return rows
        pixels = rows.reshape(len(frame), -1)[:, : frame.shape[1] * self._channels]
        return pixels.reshape(len(frame), -1, self._channels) if self._channels > 1 else pixels

    def set(self, name: str, assignment: str) -> None:
        """Sets a property of the element of that name, given as in a launch line."""
        Gst.util_set_object_arg(self.pipeline.get_by_name(name), *assignment.split("=", 1))

    def drop_messages(self) -> None:
        """They would pile up on a bus that nobody reads. An error or a warning is raised."""
        kinds = Gst.MessageType.ERROR | Gst.MessageType.WARNING
        if message := self.pipeline.get_bus().pop_filtered(kinds):
            raise RuntimeError(message.get_structure().to_string())

    @contextmanager
    def labels_of(self, name: str) -> Iterator[list[Image]]:
        """Collects the label maps in the metas that the element of that name attaches."""
        subject, maps = self.pipeline.get_by_name(name), []

        def collect(_: object, info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
            buffer = info.get_buffer()
            fields = buffer.get_custom_meta(f"{subject.__gtype__.name}Meta").get_structure()
            labels = _bytes_of(fields.get_value("labels"))
            maps.append(labels.reshape(fields.get_value("height"), -1))
            return Gst.PadProbeReturn.OK

        probe = subject.srcpads[0].add_probe(Gst.PadProbeType.BUFFER, collect)
        yield maps
        subject.srcpads[0].remove_probe(probe)


@contextmanager
def playing(fragment: str, output: str | None = "GRAY8") -> Iterator[Stream]:
    stream = Stream(fragment, output)
    stream.pipeline.set_state(Gst.State.PLAYING)
    try:
        yield stream
    finally:
        stream.pipeline.set_state(Gst.State.NULL)


def element(fragment: str, output: str | None = "GRAY8") -> Filter:
    """A filter that plays its frames as one stream."""

    def play(frames: Iterable[Image]) -> list[Image]:
        with playing(fragment, output) as stream:
            return [stream.process(frame) for frame in frames]

    return play


def exported(fragment: str, frames: Iterable[Image]) -> list[Any]:
    """What relaxexport says of each frame."""
    lines = element(f"{fragment} ! relaxexport", None)(frames)
    return [json.loads(line.tobytes()) for line in lines]
