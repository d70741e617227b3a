# SPDX-License-Identifier: MIT
"""Holds the tables of docs/reference.md to the elements themselves."""

import json
import re
import unittest
from typing import Any

import gi

from manual import ROOT, run, section

gi.require_version("Gst", "1.0")
from gi.repository import GObject, Gst  # noqa: E402

Gst.init([])

ELEMENTS = ("relaxedge", "lbpsegment")
Row = dict[str, str]


def table(heading: str) -> list[Row]:
    """The first one under the heading."""
    text = re.findall(r"(?:^\|.*\n)+", section("reference.md", heading), re.MULTILINE)[0]
    header, _, *rows = (
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in text.replace("`", "").splitlines()
    )
    return [dict(zip(header, row)) for row in rows]


def rows_for(name: str, heading: str) -> list[Row]:
    return [row for row in table(heading) if row["Element"] in (name, "both")]


def own_properties(element: Gst.Element) -> dict[str, GObject.ParamSpec]:
    specs = element.list_properties()
    ours = ("GstRelax", "GstLbp")
    return {spec.name: spec for spec in specs if spec.owner_type.name.startswith(ours)}


def spell(value: Any) -> str:
    if isinstance(value, GObject.GEnum):
        return str(value.value_nick)
    if isinstance(value, (bool, str)):
        return str(value).lower()
    return hex(value) if value > 0xFFFF else f"{value:g}"


def settings(element: Gst.Element) -> dict[str, str]:
    names = own_properties(element).keys() - {"stats"}
    return {name: spell(element.get_property(name)) for name in names}


def inspect_values(element: Gst.Element, spec: GObject.ParamSpec) -> str:
    if not spec.flags & GObject.ParamFlags.WRITABLE:
        return "read-only"
    value = element.get_property(spec.name)
    if isinstance(value, GObject.GEnum):
        return ", ".join(map(spell, type(value).__enum_values__.values()))
    if isinstance(value, (bool, str)):
        return "boolean" if isinstance(value, bool) else "string"
    return f"{spell(spec.minimum)} to {spell(spec.maximum)}"


def formats(caps: Gst.Caps) -> list[str]:
    names = re.findall(r"format=\(string\)(\{.*?\}|\w+)", caps.to_string())[0]
    return re.findall(r"\w+", names.replace("(string)", ""))


class Reference(unittest.TestCase):
    maxDiff = None
    ALPHA_FORMATS = section("reference.md", "Outputs").split("### With alpha")[1].split(".")[0]

    def test_properties(self) -> None:
        for name in (*ELEMENTS, "relaxexport"):
            element = Gst.ElementFactory.make(name)
            rows = table(f"Properties of {name}")
            if name in ELEMENTS:
                rows += table("Properties of both analysers")
            defaults = settings(element)
            self.assertEqual(
                {row["Property"]: (row["Values"], row[name]) for row in rows},
                {
                    key: (inspect_values(element, spec), defaults.get(key, ""))
                    for key, spec in own_properties(element).items()
                },
            )

    def test_doc_blocks_name_the_type_that_owns_each_property(self) -> None:
        sources = "".join(path.read_text() for path in ROOT.glob("gst/*.c"))
        self.assertEqual(
            set(re.findall(r"^ +\* (Gst\w+):([\w-]+):$", sources, re.MULTILINE)),
            {
                (spec.owner_type.name, key)
                for name in (*ELEMENTS, "relaxexport")
                for key, spec in own_properties(Gst.ElementFactory.make(name)).items()
            },
        )

    def test_input_formats(self) -> None:
        listed = [name for row in table("Input") for name in row["Formats"].split(", ")]
        for name in ELEMENTS:
            caps = Gst.ElementFactory.make(name).get_pad_template("sink").get_caps()
            self.assertCountEqual(listed, formats(caps)[: len(listed)])

    def test_outputs(self) -> None:
        for name in ELEMENTS:
            element = Gst.ElementFactory.make(name)
            rows = rows_for(name, "Outputs")
            outputs = inspect_values(element, own_properties(element)["output"])
            self.assertEqual(", ".join(row["output"] for row in rows), outputs)
            inputs = formats(element.get_pad_template("sink").get_caps())
            for row in rows:
                Gst.util_set_object_arg(element, "output", row["output"])
                made = formats(element.get_static_pad("src").query_caps(None))
                if row["Format"].startswith("[ids or colours]"):
                    self.assertLessEqual({"GRAY8", "RGB8P", "BGRx", "I420"}, set(made))
                elif row["Format"].startswith("[with alpha]"):
                    listed = re.findall(r"`([A-Z]\w+)`", self.ALPHA_FORMATS)
                    self.assertEqual(made, listed if row["output"] == "cutout" else listed[:-1])
                else:
                    actual = "as the input" if made == inputs else " or ".join(made)
                    self.assertEqual(row["Format"], actual)

    def test_statistics(self) -> None:
        for name in ELEMENTS:
            stats = Gst.ElementFactory.make(name).get_property("stats").to_string()
            self.assertEqual(
                [row["Field"] for row in rows_for(name, "Statistics")],
                re.findall(r"([\w-]+)=", stats),
            )

    def test_json_has_the_members_of_the_example_and_of_the_tables(self) -> None:
        shown = json.loads(section("reference.md", "JSON").split("```json")[1].split("```")[0])
        launch = (
            "gst-launch-1.0 -q videotestsrc pattern=ball num-buffers=1 ! relaxedge contours=true"
            " output=passthrough ! lbpsegment regions=true ! relaxexport ! fdsink"
        )
        written = json.loads(run(launch.split()))
        self.assertEqual(list(shown), list(written))
        self.assertCountEqual(written["stats"], [row["Field"] for row in table("Statistics")])
        for member in ("regions", "contours"):
            fields = [name for row in table(member.title()) for name in row["Field"].split(", ")]
            self.assertEqual(list(written[member][0]), fields)
            self.assertEqual(list(shown[member][0]), fields)

    def test_presets(self) -> None:
        for name in ELEMENTS:
            rows = rows_for(name, "Presets")
            names = Gst.ElementFactory.make(name).get_preset_names()
            self.assertEqual([row["Preset"] for row in rows], names)
            for row in rows:
                self.assertEqual(
                    settings(Gst.parse_launch(f"{name} {row['Sets']}")),
                    settings(Gst.parse_launch(f"{name} @preset={row['Preset']}")),
                )


if __name__ == "__main__":
    unittest.main()
