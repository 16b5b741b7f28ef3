"""`python requirements.py PYPROJECT`: prints what a hub on a server needs, one package a line."""

import sys
import tomllib

DESKTOP_ONLY = ("pyside6", "desktop-notifier", "dbus-fast")

with open(sys.argv[1], "rb") as file:
    project = tomllib.load(file)["project"]
for line in (*project["dependencies"], *project["optional-dependencies"]["postgres"]):
    if not line.startswith(DESKTOP_ONLY):
        print(line)
