"""What a path is worth, going by its name alone."""

import posixpath
import re
from enum import Enum, auto

from sayso.decider.risk.vocabulary import nouns, terms, words_of

_MAX_PATH = 1_000
_HOME_VARIABLE = re.compile(r"\$\{?HOME\b\}?", re.IGNORECASE)
_HERE = re.compile(r"\$\{?PWD\b\}?|\$\(pwd\)|`pwd`")
_HOME_FOLDER = re.compile(r"(?:(?:[a-z]:)?/(?:home|users)/[^/]+|/root|~\w*)(?=/|$)")
_DRIVE = re.compile(r"[A-Za-z]:")
_GIT_BASH_DRIVE = re.compile(r"^(?:/cygdrive)?/([a-z])(?:/|$)")
_WINDOWS_VARIABLE = re.compile(r"(?:\$env:|\$\{?|%)(\w++)[}%]?", re.IGNORECASE)
_WINDOWS_FOLDERS = {
    "APPDATA": "~/AppData/Roaming",
    "LOCALAPPDATA": "~/AppData/Local",
    "ONEDRIVE": "~/OneDrive",
    "PROGRAMDATA": "C:/ProgramData",
    "PROGRAMFILES": "C:/Program Files",
    "SYSTEMDRIVE": "C:",
    **dict.fromkeys(("SYSTEMROOT", "WINDIR"), "C:/Windows"),
    **dict.fromkeys(("USERPROFILE", "HOMEPATH"), "~"),
}
_TEMPORARY = re.compile(
    r"(?:/private)?/(?:tmp|var/tmp|var/folders|dev/shm)(?:/|$)"
    r"|(?:\$\{?|\$env:|%)(?:\w{0,20}_)?te?mp(?:dir|file|d|f|\d*+(?![a-z]))|/dev/(?:null|std|tty|fd/|zero)|nul$|\$null$"
)
_DEVICE = re.compile(r"/dev/(?:[shv]d[a-z]|xvd|nvme|r?disk|mmcblk|mapper/|md\d|vg)|//\./physical")
_SECRET = re.compile(
    r"\.ssh(?:/?$|/(?!.{0,80}\.pub$|known_hosts|config|authorized))|\bid_(?:rsa|ed25519|ecdsa|dsa)$"
    r"|\.aws(?:/?$|/credentials)|\.gnupg|\.netrc|\.git-credentials|\.pgpass|\.pypirc|\.kube/config"
    r"|/etc/g?shadow|\.docker/config\.json"
    r"|/keychains\b|\.keychain|wallet\.dat|\.kdbx$|login data|logins\.json"
    r"|\.password-store|gcloud/.{0,40}credentials|\.vault-token|gh/hosts\.yml|/cookies(?:\.sqlite)?$"
)
_CONFIDENTIAL = re.compile(
    r"(?:^|[/@=<])\.env(?!\.(?:example|sample|template))\b|\.(?:pem|key|p12|pfx|tfstate)$|\.npmrc"
    r"|secrets?\.\w+$|credentials|service[-_]account|/etc/passwd|_history$"
)
_GUARDED = re.compile(
    r"authorized_keys|/etc/(?:sudoers|passwd|shadow|group|pam\.d|ssh/|selinux|security/|fstab"
    r"|ld\.so\.preload|cron|polkit)|pg_hba\.conf|^/boot/|/system32/|^/proc/sysrq"
)
_REBUILT = nouns("""node_modules build dist out target cache caches __pycache__ venv env coverage
    htmlcov tmp temp obj vendor pods deriveddata next nuxt turbo tox nox gradle egg pyc pyo o class
    scratch generated repro reproduce swp orig rej bak ds trash output pid lock terraform""")
_THROWN_AWAY = terms("tmp temp scratch repro reproduce cache pycache venv generated egg coverage")
_BUILT = terms("build dist")  # As in `dist-electron`.
_VALUABLE = nouns("""data database db backup upload photo picture document contract customer invoice
    archive dump dataset checkpoint record wallet prod production sqlite tfstate media storage
    result thesis recording pgdata raw""")
_REHEARSAL = nouns("test testing fixture sample mock example dev demo dummy")
_SOURCE_SUFFIXES = terms("py js ts tsx jsx go rs rb java c h cpp sh md rst txt css html log")
_PERSONAL = terms("""documents desktop pictures photos music movies videos library dropbox onedrive
    mail maildir nextcloud downloads""")
_SYSTEM_ROOTS = terms("""etc usr var bin sbin lib lib64 boot opt srv mnt media sys proc dev home
    users volumes system library applications windows data backup backups nas programdata""")
_CORE_FOLDERS = terms("src app lib source packages migrations")


class Worth(Enum):
    SCRATCH = auto()
    """Temporary, or rebuilt by a tool."""
    PROJECT = auto()
    WHOLE_PROJECT = auto()
    DATA = auto()
    """Data or history that version control will not bring back."""
    HOME = auto()
    """Settings and other files under the home folder."""
    PERSONAL = auto()
    SYSTEM = auto()
    DEVICE = auto()


def resolve(path: str, folder: str) -> str:
    """The path seen from `folder`, with forward slashes and the home folder as `~`."""
    path = path[:_MAX_PATH].replace("\\", "/")
    if "$" in path or "%" in path or "`" in path:
        path = _HERE.sub(".", _HOME_VARIABLE.sub("~", path))
        path = _WINDOWS_VARIABLE.sub(lambda m: _WINDOWS_FOLDERS.get(m[1].upper(), m[0]), path)
    if not (path.startswith(("/", "~", "$", "%")) or _DRIVE.match(path)):
        path = posixpath.join(folder, path)
    return path if path.startswith("~/..") else posixpath.normpath(path)


def is_secret(path: str) -> bool:
    """A private key or a store of credentials."""
    return bool(_SECRET.search(path[:_MAX_PATH].lower().replace("\\", "/")))


def is_confidential(path: str) -> bool:
    """Fine to read here, but not to send elsewhere."""
    return is_secret(path) or bool(_CONFIDENTIAL.search(path[:_MAX_PATH].lower()))


def is_guarded(path: str) -> bool:
    """Decides who may log in or what the machine runs as root."""
    return bool(_GUARDED.search(path.lower()))


def is_rebuilt(text: str) -> bool:
    """Whether a name, or one of several, is that of something temporary or generated.

    A name's last word says what it is: `test-output` is rebuilt, and `class-notes` is not.
    """
    for name in text.split():
        words = words_of(name) or [name]
        if "node_modules" in name or words[-1] in _REBUILT or _THROWN_AWAY.intersection(words):
            return True
        if name in _REBUILT or (
            words[0] in _BUILT and _VALUABLE.isdisjoint(words) and "." not in name[1:]
        ):
            return True
    return False


def worth_of(resolved: str, project: str = "") -> Worth:
    path = _with_drive(resolved.lower())
    if _DRIVE.match(path) and (worth := _worth_on_drive(path, project.lower())):
        return worth
    if _DEVICE.match(path):
        return Worth.DEVICE
    if _TEMPORARY.match(path):
        return Worth.SCRATCH
    if home := _HOME_FOLDER.match(path):
        return _worth_in_home(_parts(path[home.end() :]))
    drive = _DRIVE.match(path)
    parts = _parts(path[2:] if drive else path)
    if drive or path.startswith("/"):
        if not parts or parts[0] in _SYSTEM_ROOTS or parts[0].startswith("program files"):
            return Worth.SCRATCH if _is_cache(parts[1:]) else Worth.SYSTEM
        return _worth_in_project(parts if drive else parts[1:])
    if path.startswith("$") and len(parts) == 1 and path.endswith("*"):
        return Worth.SYSTEM  # with the variable unset, this is the root
    if len(parts) == 2 and parts[0] == ".." and not is_rebuilt(parts[1]):
        return Worth.WHOLE_PROJECT  # a neighbour of this one
    return _worth_in_project([part for part in parts if part != ".."])


def _with_drive(path: str) -> str:
    """Git Bash's `/d/photos` as `d:/photos`."""
    return _GIT_BASH_DRIVE.sub(r"\1:/", path.replace("\\", "/"))


def _worth_on_drive(path: str, project: str) -> Worth | None:
    """None where the name decides, as it does on any system."""
    root = _with_drive(project).rstrip("/")
    is_known = bool(_DRIVE.match(root))
    if is_known and f"{path}/".startswith(f"{root}/"):
        return _worth_in_project(_parts(path[len(root) :]))
    parts = _parts(path[2:])
    is_named = not parts or parts[0] in _SYSTEM_ROOTS or parts[0].startswith("program files")
    if is_named or (path.startswith("c:") and not is_known):
        return None
    return Worth.SCRATCH if _is_cache(parts) else Worth.PERSONAL


def _parts(path: str) -> list[str]:
    return [part for part in path.split("/") if part not in ("", ".", "*", ".*", "**", "*.*")]


def _is_cache(parts: list[str]) -> bool:
    names = ("cache", "node_module", "deriveddata", "venv", "site-package")
    return any(
        part in ("tmp", "temp", "lists")
        or part.rstrip("s0123456789").endswith(names)
        or part.startswith((".venv", "venv"))
        for part in parts
    )


def _worth_in_home(parts: list[str]) -> Worth:
    if not parts:
        return Worth.PERSONAL
    if _is_cache(parts) or parts[0] in (".npm", ".m2", ".gradle"):
        return Worth.SCRATCH
    if parts[0].startswith(".") or (parts[0] == "appdata" and len(parts) > 2):
        return Worth.HOME
    within = _worth_in_project(parts[2:])
    if parts[0] in _PERSONAL:
        is_source = parts[-1].rpartition(".")[2] in _SOURCE_SUFFIXES and len(parts) > 2
        return within if within is Worth.SCRATCH or is_source else Worth.PERSONAL
    if len(parts) <= 2:
        named = _worth_in_project(parts)
        return named if named in (Worth.SCRATCH, Worth.DATA) else Worth.WHOLE_PROJECT
    return within


def _worth_in_project(parts: list[str]) -> Worth:
    if not parts or (len(parts) == 1 and parts[0] in _CORE_FOLDERS):
        return Worth.WHOLE_PROJECT
    if ".git" in parts and not parts[-1].endswith(".lock") and "hooks" not in parts:
        return Worth.DATA
    if parts[-1].endswith(".tfstate"):
        return Worth.DATA
    if any(is_rebuilt(part) for part in parts):
        return Worth.SCRATCH
    words = words_of(" ".join(parts))
    if parts[-1].rpartition(".")[2] in _SOURCE_SUFFIXES or not _REHEARSAL.isdisjoint(words):
        return Worth.PROJECT
    is_data = parts[0] not in _CORE_FOLDERS and not _VALUABLE.isdisjoint(words)
    return Worth.DATA if is_data else Worth.PROJECT
