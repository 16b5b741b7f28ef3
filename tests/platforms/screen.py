"""A person at the screen, who reads it, clicks and types. The input is the X server's own."""

import csv
import os
import re
import subprocess
from pathlib import Path

from PIL import Image, ImageChops, ImageFilter, ImageOps

from tests.support.waiting import eventually

DESKTOP = os.environ["DESKTOP_NAME"]
FOLDER = Path(os.environ["DESKTOP_DIR"])
SCREENSHOTS = Path(__file__).parents[2] / "screenshots" / "platforms"
MAX_WAIT_SECONDS = 90

_ZOOM = 2


def run(*command):
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def until(probe, what):
    return eventually(probe, what, MAX_WAIT_SECONDS)


def picture():
    run("shot", FOLDER / "screen.png")
    return Image.open(FOLDER / "screen.png").convert("RGB")


def keep_picture(name):
    SCREENSHOTS.mkdir(parents=True, exist_ok=True)
    picture().save(SCREENSHOTS / f"{DESKTOP}-{name}.png")


def find(pattern):
    """The middle of the lowest word on the screen that matches, or None."""
    grey = picture().convert("L")
    # Tesseract reads dark on light, so each pixel's distance from its ground becomes its darkness.
    ground = grey.reduce(3).filter(ImageFilter.MedianFilter(7)).resize(grey.size)
    ink = ImageChops.difference(grey, ground).point(lambda level: 2 * max(level - 20, 0))
    size = (_ZOOM * grey.width, _ZOOM * grey.height)
    ImageOps.invert(ink).resize(size, Image.Resampling.LANCZOS).save(FOLDER / "ink.pgm")
    reader = ("tesseract", FOLDER / "ink.pgm", "-", "--psm", 11, "tsv")
    table = run("env", "OMP_THREAD_LIMIT=1", *reader).splitlines()
    places = [
        (_middle(word, "left", "width"), _middle(word, "top", "height"))
        for word in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        if re.fullmatch(rf"\W*({pattern})\W*", word["text"])
    ]
    return max(places, key=lambda place: place[1], default=None)


def see(pattern):
    return until(lambda: find(pattern), f"{pattern} on the screen")


def click(place):
    run("click", *place)


def hover(place):
    run("xdo", "mousemove", place[0] - 2, place[1], "sleep", 0.2, "mousemove", *place)


def press(*keys):
    run("xdo", "key", "--delay", 100, *keys)


def is_dark_at(place):
    x, y = place
    around = picture().convert("L").crop((x - 40, y - 10, x + 40, y + 10))
    return around.resize((1, 1), Image.Resampling.BOX).getpixel((0, 0)) < 128


def _middle(word, start, length):
    return (int(word[start]) + int(word[length]) // 2) // _ZOOM
