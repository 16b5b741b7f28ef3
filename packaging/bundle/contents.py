"""What goes into the bundle, and what stays out."""

import re
import sys
import tomllib
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "app"
DRAWING = ROOT / "resources" / "icons" / "sayso.svg"

UNUSED_MODULES = [
    *(f"PySide6.QtWebEngine{part}" for part in ("Core", "Widgets")),
    *(f"sqlalchemy.{part}" for part in ("testing", "ext.mypy")),
    *("alembic.testing", "onnx.reference", "onnx.backend", "numpy.f2py", "numpy.testing"),
    *("hf_xet", "readline", "tkinter"),
]
_UNUSED_QT = re.compile(
    r"Qt6?(Pdf|Qml|Quick|VirtualKeyboard|EglFS)|qpdf|virtualkeyboard|egldevice|qeglfs|qvnc"
    r"|PySide6.*translations",
    re.IGNORECASE,
)
# Alembic runs its scripts from files, and `sayso connect --remote` copies the hook.
_READ_AS_SOURCE = ("sayso/store/migrations/", "sayso/hook.py")


def own_modules() -> Iterator[str]:
    """All of them, since many are imported by name or run as children."""
    for path in sorted(SOURCE.rglob("*.py")):
        yield ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")


def own_files() -> Iterator[tuple[str, str]]:
    """Each file that Sayso reads, with its folder in the bundle."""
    for path in _files_under(SOURCE):
        place = path.relative_to(SOURCE)
        if path.suffix != ".py" or place.as_posix().startswith(_READ_AS_SOURCE):
            yield str(path), str(place.parent)
    for path in _files_under(ROOT / "resources"):
        yield str(path), str("sayso" / path.relative_to(ROOT).parent)


def foreign_packages() -> list[str]:
    """What is installed here without Sayso needing it, and an optional import would drag in."""
    needed: set[tuple[str, str]] = set()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    _follow(project["dependencies"], "", needed)
    names = {name for name, _ in needed} | {"pyinstaller", "sayso"}
    return [
        package
        for package, owners in metadata.packages_distributions().items()
        if names.isdisjoint(map(canonicalize_name, owners))
        and package not in sys.stdlib_module_names
    ]


def without_unused_qt(entries: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    return [entry for entry in entries if not _UNUSED_QT.search(entry[0])]


def platform_icon(folder: Path) -> str | None:
    """The drawing in the format that this platform's programs carry, if they carry one."""
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    if not (kind := {"darwin": ("icns", 512), "win32": ("ico", 256)}.get(sys.platform)):
        return None
    suffix, side = kind
    reader = QImageReader(str(DRAWING))
    reader.setScaledSize(QSize(side, side))
    if not reader.read().save(path := str(folder / f"sayso.{suffix}")):
        raise OSError(f"cannot write {path}")
    return path


def _files_under(folder: Path) -> list[Path]:
    return sorted(p for p in folder.rglob("*") if p.is_file() and "__pycache__" not in p.parts)


def _follow(requirements: list[str], extra: str, needed: set[tuple[str, str]]) -> None:
    """Add each package and extra that these need on this platform, and all that those need."""
    for requirement in map(Requirement, requirements):
        if requirement.marker and not requirement.marker.evaluate({"extra": extra}):
            continue
        for wanted in ("", *requirement.extras):
            if (key := (canonicalize_name(requirement.name), wanted)) not in needed:
                needed.add(key)
                _follow(metadata.requires(requirement.name) or [], wanted, needed)
