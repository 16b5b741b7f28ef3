# One PyInstaller build for Linux, macOS and Windows: `pyinstaller packaging/bundle/sayso.spec`.

import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
import contents

from sayso.system.programs import BUNDLE_ID, WINDOWED_PROGRAM

HERE = Path(SPECPATH)
icon = contents.platform_icon(Path(workpath))

app = Analysis(
    [str(HERE / "frozen_sayso.py")],
    pathex=[str(contents.SOURCE)],
    hiddenimports=[
        *contents.own_modules(),
        # These find their parts by name.
        "desktop_notifier.resources",
        *collect_submodules("anyio"),
        *collect_submodules("filelock"),
        *collect_submodules("huggingface_hub.utils"),
        "huggingface_hub.file_download",
        *collect_submodules("rich._unicode_data"),
        "shellingham.nt" if sys.platform == "win32" else "shellingham.posix",
    ],
    datas=[*contents.own_files(), *collect_data_files("desktop_notifier"), *copy_metadata("sayso")],
    excludes=[*contents.foreign_packages(), *contents.UNUSED_MODULES],
)
app.binaries = contents.without_unused_qt(app.binaries)
app.datas = contents.without_unused_qt(app.datas)
if sys.platform == "linux":
    # This start-up script would load Qt into the hub and every command. PySide6 finds its own
    # plugins, and they must not be forced on the programs that Sayso starts.
    app.scripts = [script for script in app.scripts if script[0] != "pyi_rth_pyside6"]

hook = Analysis(
    [str(contents.SOURCE / "sayso" / "hook.py")],
    # Each of these would bring a start-up script that costs more than the hook itself.
    excludes=["inspect", "multiprocessing", "pkgutil"],
)


def program(name, analysis, archive, *, console):
    options = [("X utf8", None, "OPTION")]  # A frozen Python does not mend the C locale by itself.
    return EXE(
        archive,
        analysis.scripts,
        options,
        name=name,
        exclude_binaries=True,
        console=console,
        icon=icon,
        upx=False,
    )


modules = PYZ(app.pure)
programs = [
    program("sayso-hook", hook, PYZ(hook.pure), console=True),
    program("sayso", app, modules, console=sys.platform != "darwin"),
]
if sys.platform == "win32":
    programs.append(program(WINDOWED_PROGRAM, app, modules, console=False))
folder = COLLECT(
    *programs, app.binaries, app.datas, hook.binaries, hook.datas, name="sayso", upx=False
)

if sys.platform == "darwin":
    # With no identity named, PyInstaller signs it ad hoc, which is enough for notifications.
    BUNDLE(
        folder,
        name="Sayso.app",
        icon=icon,
        bundle_identifier=BUNDLE_ID,
        version=metadata.version("sayso"),
        info_plist={
            "CFBundleExecutable": "sayso",
            "LSUIElement": True,  # No Dock icon.
            "LSBackgroundOnly": False,
            # Without it, macOS refuses Show terminal's AppleScript and never asks the person.
            "NSAppleEventsUsageDescription": "Sayso brings an agent's terminal tab to the front.",
            "NSHighResolutionCapable": True,
            "NSUserNotificationAlertStyle": "alert",  # Banners hide their buttons.
        },
    )
