# SPDX-License-Identifier: MIT
"""Holds each recipe to its result, on scenes whose truth is known."""

import json
import re
import tempfile
import unittest
from xml.etree import ElementTree

import numpy as np

import recipe_scenes as scenes
from manual import ROOT
from recipe_player import Player
from recipe_scenes import Image

BLUE = (0, 0, 255)
BACKGROUND = np.full((scenes.HEIGHT, scenes.WIDTH, 3), BLUE, np.uint8)
STUDIO, FIGURE = scenes.studio()
RIM = (FIGURE > 0.2) & (FIGURE < 0.8)


def looks_like(picture: Image, color: Image | tuple[int, int, int], within: int = 60) -> Image:
    return np.abs(picture.astype(int) - color).max(axis=2) < within


def flatness(picture: Image) -> float:
    return (picture[:, 1:] == picture[:, :-1]).mean()


class Recipes(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.player = Player(folder.name)

    def watch_studio(self, heading: str) -> Image:
        self.player.save("background.mkv", [BACKGROUND] * 2)
        self.player.save("studio.mkv", [STUDIO] * 2)
        return self.player.watch(heading)

    def watch_clip(self, heading: str, picture: Image) -> Image:
        self.player.save("clip.mkv", [picture] * 2)
        return self.player.watch(heading)

    def test_each_picture_is_there(self) -> None:
        shown = re.findall(r"images/(recipe-.*)\)", (ROOT / "docs/recipes.md").read_text())
        self.assertCountEqual(shown, [path.name for path in ROOT.glob("docs/images/recipe-*")])

    def test_count(self) -> None:
        self.player.save("belt.mkv", scenes.belt())
        self.assertEqual(self.player.run_program("Count parts"), f"{len(scenes.PARTS)} parts\n")
        shown = self.player.watch("Count parts")
        self.assertGreater(1 - looks_like(shown, scenes.belt()[-1], 30).mean(), 0.03)

    def test_alarm(self) -> None:
        self.player.film(scenes.thermal())
        lines = self.player.launch("A heat alarm for a zone").splitlines()
        seen = [[(r["cx"], r["cy"]) for r in json.loads(line)["regions"]] for line in lines]
        np.testing.assert_allclose(seen, [[place] for place in scenes.WARM_PATH[2:]], atol=0.5)

    def test_diameter(self) -> None:
        self.player.save("washer.png", [scenes.washer()])
        said = self.player.run_program("Measure a diameter")
        np.testing.assert_allclose(
            np.array(re.findall(r"diameter (\S+) at (\S+),(\S+),", said), float),
            [(size, *scenes.WASHER_CENTRE) for size in scenes.WASHER_DIAMETERS],
            atol=0.1,
        )

    def test_svg(self) -> None:
        self.player.save("picture.png", [scenes.washer()])
        self.player.launch("Outlines to SVG")
        document = ElementTree.parse(self.player.folder / "outlines.svg")
        rings = document.findall("{*}g[@class='contours']/{*}polygon")
        points = [np.array(re.split("[ ,]", ring.attrib["points"]), float) for ring in rings]
        np.testing.assert_allclose(
            [np.ptp(ring[::2]) for ring in points], scenes.WASHER_DIAMETERS, atol=0.3
        )

    def test_green_screen(self) -> None:
        shown = self.watch_studio("A green screen")
        right = np.where(FIGURE > 0.5, looks_like(shown, STUDIO), looks_like(shown, BLUE))
        self.assertGreater(right[~RIM].mean(), 0.995)

    def test_page(self) -> None:
        ink = (scenes.X % 12 > 9) & (scenes.Y % 24 > 12)
        self.player.save("photo.png", [scenes.page(ink)])
        self.player.launch("A page as black on white")
        self.assertGreater(((self.player.open("page.png")[..., 0] < 128) == ink).mean(), 0.995)

    def test_sketch(self) -> None:
        shown = self.watch_clip("A sketch", STUDIO)
        self.assertGreater(looks_like(shown, (0, 0, 0))[RIM].mean(), 0.9)
        self.assertGreater(looks_like(shown, (255, 255, 255), 8).mean(), 0.95)

    def test_lines(self) -> None:
        shown = self.watch_studio("Lines over other video")
        self.assertGreater(looks_like(shown, (255, 255, 0))[RIM].mean(), 0.9)
        self.assertGreater(looks_like(shown, BLUE, 8).mean(), 0.95)

    def test_peaking(self) -> None:
        picture = scenes.half_blurred(scenes.washer())
        shown = self.watch_clip("Focus peaking", picture)
        marked = shown[..., 0].astype(int) - shown[..., 1] > 100
        self.assertGreater(marked[:, :230].sum(), 500)
        self.assertEqual(marked[:, 250:].sum(), 0)

    def test_cartoon(self) -> None:
        shown = self.watch_clip("A cartoon", STUDIO)
        self.assertGreater(looks_like(shown, (0, 0, 0), 90)[RIM].mean(), 0.7)
        self.assertGreater(looks_like(shown, STUDIO).mean(), 0.9)
        self.assertGreater(flatness(shown), 0.75)
        self.assertLess(flatness(STUDIO), 0.25)


if __name__ == "__main__":
    unittest.main()
