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


def any_text(image):
    """How far each pixel is from its ground, so that dark and light text read the same."""
    grey = image.convert("L")
    ground = grey.reduce(3).filter(ImageFilter.MedianFilter(7)).resize(grey.size)
    return ImageChops.difference(grey, ground).point(lambda level: 2 * max(level - 20, 0))


def text_on_blue(image):
    """The label of a button in the accent colour, which is too small a ground for `any_text`."""
    red, _, blue = image.split()
    is_blue = ImageChops.subtract(blue, red).point(lambda level: 255 * (level > 80))
    is_near = is_blue.filter(ImageFilter.BoxBlur(3)).point(lambda level: 255 * (level > 0))
    is_inside = is_near.filter(ImageFilter.BoxBlur(6)).point(lambda level: 255 * (level == 255))
    return ImageChops.darker(red.point(lambda level: 1.4 * max(level - 70, 0)), is_inside)


def find(pattern, ink_of=any_text):
    """The middle of the lowest word on the screen that matches, or None."""
    ink = ink_of(picture())
    size = (_ZOOM * ink.width, _ZOOM * ink.height)
    ImageOps.invert(ink).resize(size, Image.Resampling.LANCZOS).save(FOLDER / "ink.pgm")
    reader = (
        "tesseract",
        FOLDER / "ink.pgm",
        "-",
        "--psm",
        11,
        "-c",
        "tessedit_do_invert=0",
        "tsv",
    )
    table = run("env", "OMP_THREAD_LIMIT=1", *reader).splitlines()
    places = [
        (_middle(word, "left", "width"), _middle(word, "top", "height"))
        for word in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        if re.fullmatch(rf"\W*({pattern})\W*", word["text"])
    ]
    return max(places, key=lambda place: place[1], default=None)


def see(pattern, ink_of=any_text):
    return until(lambda: find(pattern, ink_of), f"{pattern} on the screen")


def click(place):
    run("click", *place)


def press(*keys):
    run("xdo", "key", "--delay", 100, *keys)


def is_dark_at(place):
    x, y = place
    around = picture().convert("L").crop((x - 40, y - 10, x + 40, y + 10))
    return around.resize((1, 1), Image.Resampling.BOX).getpixel((0, 0)) < 128


def _middle(word, start, length):
    return (int(word[start]) + int(word[length]) // 2) // _ZOOM
