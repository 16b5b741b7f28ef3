"""Pictures of every window and state, light and dark: `python -m tests.gallery [SCENE]...`.

They go to screenshots/, and the scene `readme` also renews the README's picture. Set
QT_SCALE_FACTOR=2 for twice the size.
"""

import os
import sys

from PySide6.QtWidgets import QApplication

from sayso.desktop.style import apply_style
from tests.gallery.inbox import blocked, cramped, day, losses, many, prompts, readme, requests
from tests.gallery.pages import activity, insight, rooms, rules, wakes
from tests.gallery.studio import new_gallery, use_picture_fonts
from tests.gallery.windows import alerts, notes, settings, welcome
from tests.support.desktops import SCREENSHOTS

SCENES = (
    *(day, losses, prompts, blocked, requests, cramped, many, readme),
    *(rooms, activity, insight, rules, wakes, welcome, settings, notes, alerts),
)

if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    SCREENSHOTS.mkdir(exist_ok=True)
    app = QApplication([])
    apply_style()
    use_picture_fonts()
    by_name = {scene.__name__: scene for scene in SCENES}
    for name in sys.argv[1:] or by_name:
        with new_gallery() as gallery:
            by_name[name](gallery)
