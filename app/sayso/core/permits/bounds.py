"""What an allow rule leaves out: words that make a command do more than its prefix says."""

import ntpath
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass

_DRIVE = re.compile(r"[A-Za-z]:[\\/]")
# Git, editors and agents run what these files say, so writing one is running a program.
_RUNS_BY_ITSELF = re.compile(
    r"(?:^|/)\.(?:git|husky|claude|codex|gemini|opencode|cursor|vscode|qwen|factory|kimi|pi"
    r"|github/hooks|mcp\.json|envrc)(?:/|$)|(?:^|/)opencode\.jsonc?$",
    re.IGNORECASE,
)
_STREAMS = ("/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr")

# No option of theirs runs a program or writes a file.
_ONLY_READ = re.compile(
    r"cat|head|tail|ls|wc|[ef]?grep|echo|pwd|which|stat|du|df|cut|tr|nl|cmp|diff|comm|jq|basename"
    r"|dirname|realpath|readlink|sleep|true|test|ps|(?:md5|sha\d+)sum"
)
# These read their operands, and write or run only through the options below.
_SEARCH = re.compile(r"rg|ag|fd|find")
# Each further operand is another task.
_TASK_RUNNER = re.compile(r"g?make|just|task|rake|gradlew?|mvnw?|sbt|ninja|invoke|mage|ant")
_TASK_OPTION_WITH_VALUE = re.compile(r"-[jlT]|--jobs|--tests|-pl")

# In any program, a long option with one of these words names something to run.
_NAMES_A_PROGRAM = re.compile(
    r"(?:^|[-._])(?:(?:tool)?exec(?:utable|dir)?|command|cmd|shell|program|prog|pager|editor|eval"
    r"|wrapper|runner|interpreter|require|import(?!-mode)|preload|loader|plugins?|helper|askpass"
    r"|binary|compiler|linker|rsh|ssh|vettool|node-options|scripts?-?file|pdbcls)(?:[-._]|$)",
    re.IGNORECASE,
)
_SETS_ANYTHING = re.compile(r"config|settings?|override-ini|define")
_GIT_RUNNERS = ("config", "submodule", "bisect", "filter-branch", "difftool", "mergetool")
# By program and subcommand: one-letter options, then long ones, which may be abbreviated.
_OPTIONS_THAT_RUN = {
    "git": ("", "upload-pack receive-pack exec ext-diff extcmd tool template config-env"),
    "git grep": ("O", "open-files-in-pager"),
    "git rebase": ("x", ""),
    "git clone": ("uc", "config"),
    "git ls-remote": ("u", ""),
    "git difftool": ("xt", ""),
    "git mergetool": ("t", ""),
    "rg": ("", "pre hostname-bin"),
    "fd": ("xX", "exec exec-batch"),
    "find": ("", "delete fprint fprint0 fprintf fls"),
    "sed": ("f", "file"),
    "sort": ("", "compress-program"),
    "tar": ("IFP", "checkpoint-action to-command use-compress-program info-script absolute-names"),
    "zip": ("T", "unzip-command"),
    "rsync": ("e", "rsh rsync-path"),
    "scp": ("SoFD", ""),
    "man": ("PH", "pager html"),
    "curl": ("K", "config"),
    "wget": ("e", "execute"),
    "make": ("fEeI", "eval file makefile environment-overrides"),
    "just": ("cf", "justfile set"),
    "rake": ("eEprf", "execute rakefile"),
    "gradle": ("I", "init-script"),
    "gradlew": ("I", "init-script"),
    "go": ("", "ldflags gccgoflags overlay"),
    "cargo": ("Z", "config"),
    "npm": ("", "script-shell call userconfig globalconfig git"),
    "pytest": ("po", "basetemp"),
    "psql": ("cf", ""),
    "sqlite3": ("", "init"),
}
# Everything that sed may do without its `e`, `w` and `W` commands and flags.
_MAX_SED_CHARS = 2_000
_SED_ADDRESS = r"(?:\d+(?:~\d+)?|\$|\+\d+|/(?:[^/\\\[]|\\.|\[[^/\]]*\])*/I?)"
_PLAIN_SED = re.compile(
    rf"(?:[\s;{{}}]|{_SED_ADDRESS}(?:,{_SED_ADDRESS})?+|[!pdqnNPD=lGhHx]"
    r"|s([/|#,@])(?:(?!\1)[^\\\[]|\\.|\[(?:(?!\1)[^\]])*\])*\1(?:(?!\1)[^\\]|\\.)*\1[gpiI\d]*+)*+"
)


@dataclass(frozen=True)
class Bounds:
    """The project that a call is made in. With none, only paths below its folder are inside."""

    project: str = ""
    folder: str = ""

    def holds(self, path: str) -> bool:
        """Whether it is an ordinary file of the project, going by its name."""
        if path.startswith(("~", "%")) or "$" in path or "`" in path:
            return False
        root = normal_path(self.project or self.folder or "/?")
        full = normal_path(path, self.folder or root)
        inside = full == root or full.startswith(root.rstrip("/") + "/")
        return inside and not _RUNS_BY_ITSELF.search(full[len(root) :])


NO_PROJECT = Bounds()


def normal_path(path: str, folder: str = "") -> str:
    """One spelling for each file. Windows ignores case, and takes either slash."""
    if _DRIVE.match(path) or _DRIVE.match(folder):
        return ntpath.normpath(ntpath.join(folder, path)).replace("\\", "/").lower()
    return posixpath.normpath(posixpath.join(folder, path))


def excess(words: Sequence[str], prefix_length: int, bounds: Bounds) -> str | None:
    """The first word after the prefix that may run a program, or write outside the project."""
    names = [word.rpartition("/")[2] for word in words[:prefix_length]]
    if _ONLY_READ.fullmatch(names[0]):
        return None
    if names[-1] == "git":  # Its own options come first, and `-c` can name any program.
        names += words[prefix_length : prefix_length + 1]
        if names[-1].startswith("-") or names[-1] in _GIT_RUNNERS:
            return names[-1]
    operands = [name for name in names if not name.startswith("-")]
    known = [*operands, *(f"git {name}" for name in operands if "git" in operands)]
    risky = [_OPTIONS_THAT_RUN[name] for name in known if name in _OPTIONS_THAT_RUN]
    runs_tasks = any(map(_TASK_RUNNER.fullmatch, operands))
    scripts = _sed_scripts(words) if names[0] in ("sed", "gsed") else ()
    for index in range(prefix_length, len(words)):
        before, word, after = words[index - 1], words[index], "".join(words[index + 1 : index + 2])
        if index in scripts:
            if len(word) > _MAX_SED_CHARS or not _PLAIN_SED.fullmatch(word):
                return word
        elif word.startswith(("$", "`", "{")) or _runs_a_program(word, after, risky):
            return word  # What an expansion gives is unknown, and may be an option.
        elif (runs_tasks and word[:1] != "-" and not _is_option_value(before, word)) or (
            not _SEARCH.fullmatch(names[0]) and not all(map(bounds.holds, _paths_in(word)))
        ):
            return word
    return None


def _is_option_value(option: str, word: str) -> bool:
    """`make -j deploy` runs deploy, since the number of jobs may be left out."""
    takes_number = len(option) == 2 or option == "--jobs"
    return bool(_TASK_OPTION_WITH_VALUE.fullmatch(option)) and (word.isdigit() or not takes_number)


def _runs_a_program(word: str, after: str, risky: Sequence[tuple[str, str]]) -> bool:
    if not word.startswith("-"):
        return False
    option, equals, value = word.partition("=")
    name = option.lstrip("-")
    if re.search(r"[$`{*?\[]", name) or (_NAMES_A_PROGRAM.search(name) and name[:3] != "no-"):
        return True
    if _SETS_ANYTHING.fullmatch(name) and re.search(r"[={]", value if equals else after):
        return True
    if word == "-p" and after.startswith("no:"):  # So pytest turns a plug-in off.
        return False
    is_long = option.startswith("--")
    for letters, long_names in risky:
        if not is_long and any(letter in re.split(r"[^A-Za-z]", name)[0] for letter in letters):
            return True
        if any(
            name == each or (is_long and name and each.startswith(name))
            for each in long_names.split()
        ):
            return True
    return False


def _paths_in(word: str) -> list[str]:
    """What could be a path in `x`, `--out=x`, `-ox`, `--report=html:x` or `a,x`."""
    if "://" in word and "file://" not in word:
        return []
    if _DRIVE.search(word):
        return [word[found.start() :] for found in _DRIVE.finditer(word)]
    value = re.sub(r"^-[A-Za-z]+(?=[/~.$])", "", word)
    pieces = (
        piece.replace("\\", "/") if ".." in piece else piece
        for piece in re.split(r"[=:,@{}]", value)
    )
    return [
        piece
        for piece in pieces
        if piece not in _STREAMS and re.search(r"^[~.]|/|^\$\w", piece) and not _is_prose(piece)
    ]


def _is_prose(text: str) -> bool:
    """A message or a title may speak of a path or a price without being one."""
    return " " in text and "../" not in text and not text.startswith(("/", "~", ".", "$"))


def _sed_scripts(words: Sequence[str]) -> list[int]:
    """The places of sed's scripts. An option with one joined to it fails as a script."""
    given = [
        index + bool(re.fullmatch(r"-[nErsuz]*e|--expression", word))
        for index, word in enumerate(words)
        if re.match(r"-[a-zA-Z]*e|--e", word)
    ]
    operands = [index for index, word in enumerate(words) if index and not word.startswith("-")]
    return given or operands[:1]
