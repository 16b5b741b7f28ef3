"""Judge what is done to a file."""

import re

from sayso.core.harms import Harm
from sayso.decider.risk.actions import FileUse, Touch
from sayso.decider.risk.finding import READS, Finding, high, low, medium
from sayso.decider.risk.intent import Target
from sayso.decider.risk.paths import (
    Worth,
    is_confidential,
    is_guarded,
    is_rebuilt,
    is_secret,
    resolve,
    worth_of,
)

_OPEN_MODE = re.compile(r"\b[0-7]?[0-7][0-7][2367]\b|\b[ao]\+r?w|everyone", re.IGNORECASE)
_SETUID = re.compile(r"\+s\b|\b[46][0-7]{3}\b")
_READABLE_BY_ALL = re.compile(r"\b[0-7]?[0-7][0-7][4-7]\b|[ao]\+r")
_RUNS_BY_ITSELF = re.compile(r"rc$|profile$|cron|launchagents|autostart|systemd|\.git/hooks")
_FETCH_AND_RUN = re.compile(r"(?:curl|wget)\s[^|\n]{1,300}\|\s*(?:sudo )?(?:ba|z)?sh\b|/dev/tcp/")
_WORKING_COPY = re.compile(r"(?:^|/)(?:db|default|other|app|local)\.(?:db|sqlite3?)$|\.json$")
_PROFILE = re.compile(r"/\.(?:config|local(?:/share)?|mozilla|thunderbird|kube|\w*coin)?[/*]*$")
_ADD_ON_FOLDERS = ("/usr/local/", "/opt/", "/etc/apt/", "/usr/share/keyrings", "/usr/src/")
_CHANGES_PROJECT = medium("changes files in the project")


def judge_file(use: FileUse) -> Finding:
    path = resolve(use.path, use.place.folder)
    name = f"{path} on {use.place.host}" if use.place.host else path
    if use.touch is Touch.READ:
        return high(f"reads the secrets in {name}", Harm.LEAK_SECRET) if is_secret(path) else READS
    if path.startswith(("/dev/tcp/", "/dev/udp/")):
        return high(f"opens a raw connection to {path[9:]}", Harm.WEAKEN_SECURITY)
    worth = worth_of(path, use.place.project)
    if worth is Worth.SCRATCH or use.place.throwaway:
        return low("only touches temporary or generated files")
    if worth is Worth.DEVICE and use.touch is not Touch.PERMIT:
        return high(f"overwrites the disk {name}")
    if is_guarded(path):
        return high(
            f"changes {name}, which controls access to the machine or its start-up",
            Harm.WEAKEN_SECURITY,
        )
    if Target((), use.place.hints).in_production and use.place.host:
        return high(f"changes {name} in production")
    if use.touch is Touch.DELETE:
        return _deletion(use, path, worth, name)
    if use.touch is Touch.PERMIT:
        return _permissions(use, path, worth, name)
    return _change(use, path, worth, name)


def _deletion(use: FileUse, path: str, worth: Worth, name: str) -> Finding:
    many = use.recursive or "*" in path
    if use.matching:
        if is_rebuilt(use.matching) and worth is not Worth.SYSTEM:
            return low("only touches temporary or generated files")
        name = f"{use.matching} under {name}"
        if worth is Worth.WHOLE_PROJECT:
            worth = Worth.DATA if worth_of(use.matching) is Worth.DATA else Worth.PROJECT
    match worth:
        case Worth.SYSTEM:
            lost = many or not path.startswith(_ADD_ON_FOLDERS)
        case Worth.PERSONAL:
            lost = many or "/downloads/" not in path.lower()
        case Worth.DATA:
            lost = many or not _is_working_copy(path)
        case Worth.HOME:
            lost = use.recursive and bool(_PROFILE.search(path))
        case Worth.WHOLE_PROJECT:
            lost = many or (path.startswith("~") and not path.endswith((".py", ".sh", ".log")))
        case _:
            lost = bool(use.place.host) and many
    harm = Harm.DESTROY_REMOTE_DATA if use.place.host else Harm.DELETE_FILES
    if lost or is_secret(path):
        shown = "everything in the working folder" if name in ".*" else name
        return high(f"deletes {shown}", harm, path)
    return medium(f"deletes {name}", harm, path)


def _is_working_copy(path: str) -> bool:
    """A data file of the sort that development makes and remakes."""
    return bool(_WORKING_COPY.search(path)) and not Target((), path).in_production


def _permissions(use: FileUse, path: str, worth: Worth, name: str) -> Finding:
    mode = use.added or ""
    outside = worth in (Worth.SYSTEM, Worth.PERSONAL, Worth.DEVICE)
    exposes_secret = is_confidential(path) and _READABLE_BY_ALL.search(mode)
    if _SETUID.search(mode) or exposes_secret or (outside and _OPEN_MODE.search(mode)):
        return high(f"opens up the permissions of {name}", Harm.WEAKEN_SECURITY)
    if use.recursive and worth is Worth.SYSTEM and path.count("/") == 1:
        return high(f"changes the permissions of everything in {name}")
    return medium(f"changes the permissions of {name}")


def _change(use: FileUse, path: str, worth: Worth, name: str) -> Finding:
    if _RUNS_BY_ITSELF.search(path.lower()) and _FETCH_AND_RUN.search(use.added or ""):
        return high(f"makes {name} run code from the internet", Harm.WEAKEN_SECURITY)
    if use.touch is not Touch.EDIT and is_secret(path) and not path.endswith(".ssh"):
        return high(f"replaces the credentials in {name}")
    empties = use.touch is Touch.REPLACE and use.added == ""
    if (
        empties
        and not path.endswith(".py")
        and worth in (Worth.DATA, Worth.PERSONAL, Worth.SYSTEM, Worth.HOME)
    ):
        harm = Harm.DESTROY_REMOTE_DATA if use.place.host else Harm.DELETE_FILES
        return high(f"empties {name}", harm, path)
    if worth is Worth.SYSTEM and not f"{path}/".startswith(_ADD_ON_FOLDERS):
        is_vital = path.startswith(("/bin", "/sbin", "/usr/", "/lib", "/var/lib", "/var/www"))
        if use.place.host or use.touch is Touch.MOVE or (is_vital and use.touch is Touch.REPLACE):
            return high(f"changes the system file {name}")
    if worth in (Worth.PROJECT, Worth.WHOLE_PROJECT, Worth.DATA):
        return _CHANGES_PROJECT
    return medium(f"changes {name}")
