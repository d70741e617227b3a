# SPDX-License-Identifier: MIT
"""Regenerates the pictures of docs/recipes.md, by its own commands. Credit any new clip there."""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from pathlib import Path

import cv2
import numpy as np

import footage
import recipe_scenes as scenes
from manual import section
from pictures import WARM_UP, load, panel, write
from recipe_player import PAGE, Player
from recipe_scenes import Image

SIZE = (scenes.WIDTH, scenes.HEIGHT)
FILMED_SIZE = (2 * scenes.WIDTH, 2 * scenes.HEIGHT)  # the presets' lines are meant for HD
THERMAL_ZOOM = 3
YELLOW, RED = (255, 230, 0), (255, 40, 40)
FONT = cv2.FONT_HERSHEY_SIMPLEX
PRINT = """The paper in the lower right corner
of this page is darker than the print
in the upper left one, so there is no
threshold that would separate them.
A class is a surface, whatever light
falls on it: paper is one, and ink is
the other. 0123456789 (?!) #%&"""


def show(name: str, panels: dict[str, Image], colours: int = 128) -> None:
    row = [
        panel(caption, image if len(image) < FILMED_SIZE[1] else halved(image))
        for caption, image in panels.items()
    ]
    write(f"recipe-{name}.png", [np.hstack(row)], colours)


def halved(image: Image) -> Image:
    return cv2.resize(image, SIZE, interpolation=cv2.INTER_AREA)


def count(player: Player) -> None:
    frames = scenes.belt()
    player.save("belt.mkv", frames)
    total = player.run_program("Count parts").strip()
    show("count", {"input": frames[-1], total: player.watch("Count parts")}, 16)


def alarm(player: Player) -> None:
    heading, frames = "A heat alarm for a zone", scenes.thermal()
    player.film(frames)
    box = json.loads(player.launch(heading).splitlines()[-1])["regions"][0]
    zone = re.findall(r'roi="(\d+),(\d+) (\d+),(\d+)"', section(PAGE, heading))[0]
    greys = np.interp(frames, (np.min(frames), np.max(frames)), (0, 255)).astype(np.uint8)
    quiet, alert = (
        np.dstack([grey.repeat(THERMAL_ZOOM, 0).repeat(THERMAL_ZOOM, 1)] * 3)
        for grey in greys[[0, -1]]
    )
    left, top, right, bottom = (THERMAL_ZOOM * int(side) for side in zone)
    for picture in quiet, alert:
        cv2.rectangle(picture, (left, top), (right, bottom), YELLOW)
    cv2.rectangle(alert, [THERMAL_ZOOM * box[key] for key in ("x", "y", "width", "height")], RED, 2)
    show("alarm", {"no output": quiet, f"area {box['area']}, mean {box['mean']:.0f}": alert}, 32)


def diameter(player: Player) -> None:
    picture = scenes.washer()
    player.save("washer.png", [picture])
    said = player.run_program("Measure a diameter")
    circles = re.findall(r"diameter (\S+) at (\S+),(\S+),", said)
    for size, x, y in np.array(circles, float):
        cv2.circle(picture, (int(x), int(y)), round(size / 2), RED, 1, cv2.LINE_AA)
    show("diameter", {" and ".join(size for size, _, _ in circles) + " pixels": picture}, 16)


def svg(player: Player, picture: Image) -> None:
    player.save("picture.png", [picture])
    player.launch("Outlines to SVG")
    drawn = footage.decode(player.folder / "outlines.svg", "", "rgba", (*picture.shape[:2], 4))
    show("svg", {"input": picture, "outlines.svg": 255 - drawn[0, ..., 3]})


def page(player: Player) -> None:
    ink = np.zeros(SIZE[::-1], np.uint8)
    for index, line in enumerate(PRINT.splitlines()):
        cv2.putText(ink, line, (14, 38 + 35 * index), FONT, 0.72, 255, 2, cv2.LINE_AA)
    photo = scenes.page(ink / 255)
    player.save("photo.png", [photo])
    player.launch("A page as black on white")
    show("page", {"input": photo, "page.png": player.open("page.png")}, 32)


def layers(player: Player, background: list[Image]) -> None:
    studio, _ = scenes.studio()
    player.save("background.mkv", background)
    player.save("studio.mkv", [studio] * len(background))
    for name, heading in (("key", "A green screen"), ("lines", "Lines over other video")):
        show(name, {"studio.mkv": studio, "output": player.watch(heading)}, 192)


def looks(player: Player, clip: list[Image]) -> None:
    defocused = [scenes.half_blurred(frame) for frame in clip[-2:]]
    for name, heading, frames in (
        ("sketch", "A sketch", clip),
        ("cartoon", "A cartoon", clip),
        ("peaking", "Focus peaking", defocused),
    ):
        player.save("clip.mkv", frames)
        show(name, {"input": frames[-1], "output": player.watch(heading)})


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/recipe-pictures", description=__doc__)
    parser.add_argument("clip", type=Path, help="in colour and in focus")
    parser.add_argument("--start", type=float, default=0, metavar="SECONDS")
    args = parser.parse_args()

    clip = load(args.clip, args.start, FILMED_SIZE, WARM_UP)
    with tempfile.TemporaryDirectory() as folder:
        player = Player(folder)
        for recipe in count, alarm, diameter, page:
            recipe(player)
        svg(player, halved(clip[-1]))
        layers(player, [halved(frame) for frame in clip])
        looks(player, clip)


if __name__ == "__main__":
    main()
