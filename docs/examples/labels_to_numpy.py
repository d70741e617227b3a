# SPDX-License-Identifier: MIT
"""Gets each frame's label map into NumPy, with plain PyGObject."""

import warnings

import gi
import numpy as np
from numpy.typing import NDArray

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

# GLib deprecates the type, but it is the only way that plain PyGObject reads an array.
warnings.filterwarnings("ignore", "GObject.ValueArray")

PIPELINE = (
    "videotestsrc pattern=smpte75 num-buffers=3 ! video/x-raw,format=I420,width=322,height=240"
    " ! lbpsegment classes=3 output=passthrough ! appsink name=sink sync=false max-buffers=2"
)


def label_map(fields: Gst.Structure) -> NDArray[np.uint8]:
    labels = fields.get_value("labels")
    pixels = np.frombuffer(labels.extract_dup(0, labels.get_size()), np.uint8)
    return pixels.reshape(fields.get_value("height"), fields.get_value("width"))


def numbers(fields: Gst.Structure, name: str) -> list[float]:
    _, array = fields.get_array(name)
    return [array.get_nth(index) for index in range(array.n_values)]


def main() -> None:
    Gst.init([])
    pipeline = Gst.parse_launch(PIPELINE)
    sink = pipeline.get_by_name("sink")
    pipeline.set_state(Gst.State.PLAYING)

    while sample := sink.emit("pull-sample"):
        frame = sample.get_buffer()  # The meta lives only as long as its buffer.
        fields = frame.get_custom_meta("GstLbpSegmentMeta").get_structure()
        labels = label_map(fields)
        means = [round(mean) for mean in numbers(fields, "means")]
        print(f"shape {labels.shape}, ids {np.unique(labels).tolist()}, means {means}")

    pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
