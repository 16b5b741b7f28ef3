"""Recognise what a tool makes again. That git ignores a file does not show it."""

import os
import re
from pathlib import Path

from sayso.decider.risk.vocabulary import terms
from sayso.look.reading import first_bytes

_TOOL_FOLDERS = terms("""node_modules bower_components __pycache__ .venv site-packages .tox .nox
    .eggs .pytest_cache .mypy_cache .ruff_cache .hypothesis .ipynb_checkpoints htmlcov .nyc_output
    .next .nuxt .svelte-kit .astro .angular .turbo .parcel-cache .vite .docusaurus .expo .sass-cache
    .pnpm-store .npm _cacache .gradle .dart_tool .stack-work dist-newstyle elm-stuff .zig-cache
    zig-out .terraform CMakeFiles DerivedData Pods .cache Caches storybook-static
    playwright-report""")
_TOOL_FOLDER_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt", "conda-meta")
# People use these names too, so what is inside is still looked at.
_OUTPUT_FOLDERS = terms("dist build _build .build target obj coverage .output _site venv")
_OUTPUT_IF_IGNORED = terms("""out bin gen generated site vendor deps cache tmp .tmp temp log logs
    test-results""")

_TOOL_FILE = re.compile(
    r"\.(?:py[co]|o|class|tsbuildinfo|pid|gcda|gcno)$"
    r"|^(?:\.DS_Store|Thumbs\.db|\.coverage(?:\..+)?|\.eslintcache|coverage\.(?:xml|out)|lcov\.info)$"
)
_LEFTOVER = re.compile(
    r"(?:\.(?:log(?:\.\d+)?|tmp|temp|sw[op]|orig|rej|lock|aux|toc|map|so|dylib|dll|exe|whl|prof"
    r"|min\.js|min\.css|cache)|~|-lock\.(?:json|yaml))$|^(?:nohup\.out|go\.sum|bun\.lockb|\.gitkeep)$"
)
_NEVER_OUTPUT = re.compile(
    r"^\.env(?!\.example)|\.(?:db|sqlite3?|docx?|xlsx?|pptx?|od[tsp]|psd|ipynb|pem|key|keystore|jks"
    r"|tfstate|ckpt|pt|safetensors)$|(?i:notes|todo|draft|ideas).*\.(?:md|txt)$"
)
_SELDOM_OUTPUT = re.compile(r"\.(?:md|csv|pdf|sql|sh|py|jpe?g)$")
_GENERATED = re.compile(
    rb"\A(?:\x7fELF|\xcf\xfa\xed\xfe)|@generated|(?i:generated.{0,80}do not edit)"
)
_HEADER_BYTES = 300


def is_tool_name(name: str) -> bool:
    """Whether only a tool makes a file or folder of this name, or of this pattern."""
    is_folder = name in _TOOL_FOLDERS or name.endswith((".egg-info", ".dist-info"))
    return is_folder or bool(_TOOL_FILE.search(name))


def is_tool_folder(path: Path) -> bool:
    if is_tool_name(path.name):
        return True
    is_marked = any(os.path.lexists(path / mark) for mark in _TOOL_FOLDER_MARKS)
    return is_marked and not os.path.lexists(path / ".git")  # Some tools build in the source.


def is_output_name(name: str) -> bool:
    return name in _OUTPUT_FOLDERS


def is_output_name_if_ignored(name: str) -> bool:
    return name in _OUTPUT_FOLDERS or name in _OUTPUT_IF_IGNORED


def is_never_output(name: str) -> bool:
    """A database, a document, a key or the like, which is the person's wherever it lies."""
    return bool(_NEVER_OUTPUT.search(name))


def is_seldom_output(name: str) -> bool:
    return bool(_SELDOM_OUTPUT.search(name))


def is_leftover(name: str) -> bool:
    """A log, a lock file, an editor's backup and the like."""
    return bool(_LEFTOVER.search(name))


def is_generated(path: Path) -> bool:
    """Whether it begins as a compiled program does, or says that a tool wrote it."""
    return bool(_GENERATED.search(first_bytes(path, _HEADER_BYTES) or b""))
