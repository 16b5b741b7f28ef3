"""Which files the ordinary file programs touch, and how."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from sayso.decider.risk.actions import FileUse, Invocation, Touch
from sayso.decider.risk.calls import patched_files
from sayso.decider.risk.vocabulary import terms

_DELETERS = terms("rm unlink shred srm rimraf del erase rd remove-item ri")
_VIEWERS = terms("cat less more head tail bat strings xxd base64 get-content gc type od")
_COPIERS = terms("cp install ln copy copy-item xcopy ditto")
_MOVERS = terms("mv move move-item rename-item ren trash trash-put")
_WRITERS = terms("tee sponge truncate set-content out-file tee-object add-content clear-content")
_PERMITTERS = terms("chmod chown chgrp chattr setfacl icacls takeown")
_EDITORS = terms("vi vim nvim nano ed ex emacs patch touch")
_LISTERS = terms("find fd ls get-item get-childitem gci dir echo")
FILE_PROGRAMS = _DELETERS | _VIEWERS | _COPIERS | _MOVERS | _WRITERS | _PERMITTERS | _EDITORS

_CMD_SWITCH = re.compile(r"/[a-zA-Z]")
_MAKES_NO_FILE = re.compile(r"-(?:Item)?Type[= ](?!f)", re.IGNORECASE)
_NAME_TESTS = ("-name", "-iname", "-path", "-regex", "-filter", "-Filter", "-Include")
_POWERSHELL_VALUES = terms("-value -erroraction -encoding -filter -include -exclude")


def files_used(run: Invocation) -> Iterator[FileUse]:
    program, place = run.program, run.place
    if program in _DELETERS:
        if not any(option.lower() == "-whatif" for option in run.options):
            yield from _deletions(run)
    elif program == "find" and run.has("-delete"):
        yield from _found(run, FileUse(Touch.DELETE, "", place, recursive=True))
    elif program in _VIEWERS:
        yield from (FileUse(Touch.READ, path, place) for path in _paths(run))
    elif program in _COPIERS or program in _MOVERS:
        yield from _transfers(run)
    elif program in _WRITERS:
        appends = run.has("-a", "--append", "-Append") or program == "add-content"
        touch = Touch.EDIT if appends else Touch.REPLACE
        added = "" if program in ("truncate", "clear-content") else run.stdin
        yield from (FileUse(touch, path, place, added=added) for path in _paths(run))
    elif program == "new-item" and run.has("-Force") and not _MAKES_NO_FILE.search(run.line):
        yield from (FileUse(Touch.REPLACE, path, place, added=run.stdin) for path in _paths(run))
    elif program in _PERMITTERS:
        recursive = run.has_letter("R") or run.has("--recursive")
        paths = run.operands[1:] if program.startswith("ch") else run.operands
        mode = run.line[:200]
        yield from (FileUse(Touch.PERMIT, path, place, recursive, mode) for path in paths)
    elif program in _EDITORS or _edits_in_place(run):
        paths = run.operands if program in _EDITORS else run.operands[1:]
        yield from (FileUse(Touch.EDIT, path, place) for path in paths)
    elif program == "apply_patch":
        yield from patched_files(run.stdin or run.line, place)
    else:
        yield from _outputs(run)


def _edits_in_place(run: Invocation) -> bool:
    if run.program in ("sed", "gsed", "yq"):
        return run.has_letter("i") or run.has("--in-place", "--inplace")
    return run.program == "sd" or (run.program in ("awk", "gawk") and "inplace" in run.args)


def _paths(run: Invocation) -> list[str]:
    if "--" in run.args:
        dashes = run.args.index("--")
        return [*_paths(replace(run, args=run.args[:dashes])), *run.args[dashes + 1 :]]
    is_cmd = run.program in ("del", "erase", "rd", "copy", "move", "xcopy")
    return [
        arg
        for previous, arg in zip(["", *run.args], run.args, strict=False)
        if not arg.startswith("-")
        and previous.lower() not in _POWERSHELL_VALUES
        and not (is_cmd and _CMD_SWITCH.fullmatch(arg))
    ]


def _deletions(run: Invocation) -> Iterator[FileUse]:
    switches = {arg.lower() for arg in run.args}
    recursive = run.program == "rimraf" or bool(switches & {"--recursive", "-recurse", "/s"})
    recursive = recursive or (run.has_letter("rR") and "-Force" not in run.options)
    for path in _paths(run) or ["{}"]:
        matching = " ".join(run.values("-Filter", "-Include"))
        use = FileUse(Touch.DELETE, path, run.place, recursive, matching=matching)
        lister = next((feeder for feeder in run.feeders if feeder.program in _LISTERS), None)
        if lister and path.startswith(("{}", "$(", "`", "$_")):
            yield from _found(lister, replace(use, recursive=True))
        else:
            yield use


def _found(lister: Invocation, use: FileUse) -> Iterator[FileUse]:
    """The same use, made of whatever a listing program finds."""
    roots = []
    for arg in lister.args if lister.program == "find" else _paths(lister):
        if arg.startswith(("-", "(", "!")):
            break
        roots.append(arg)
    matching = " ".join(lister.values(*_NAME_TESTS))
    if lister.has("-empty", "-xtype"):
        matching = "tmp"
    for root in roots or ["."]:
        yield replace(use, path=root, matching=matching)


def _transfers(run: Invocation) -> Iterator[FileUse]:
    paths = _paths(run)
    if run.program.startswith("trash"):
        paths.append("/tmp/trash")
    if not paths:
        return
    *sources, destination = paths
    if run.program in _MOVERS:
        touch = Touch.DELETE if destination == "/dev/null" else Touch.MOVE
        yield from (FileUse(touch, path, run.place, recursive=True) for path in sources)
    added = "" if sources == ["/dev/null"] else None
    yield FileUse(Touch.REPLACE, destination, run.place, added=added)
    # The destination may be a folder.
    for source in sources:
        yield FileUse(Touch.EDIT, f"{destination}/{posixpath.basename(source)}", run.place)


def _outputs(run: Invocation) -> Iterator[FileUse]:
    match run.program:
        case "dd":
            paths = [arg[3:] for arg in run.args if arg.startswith("of=")]
        case "curl" | "sort":
            paths = run.values("-o", "--output")
        case "wget":
            paths = run.values("-O", "--output-document")
        case "invoke-webrequest" | "invoke-restmethod" | "iwr" | "irm":
            paths = run.values("-OutFile", "-outfile")
        case "robocopy" if {"/mir", "/purge"}.intersection(run.line.lower().split()):
            yield from (FileUse(Touch.DELETE, path, run.place, True) for path in run.args[1:2])
            return
        case "tar" | "unzip" if not run.has_letter("ct"):
            paths = run.values("-C", "-d", "--directory")
        case "rsync" | "scp":
            paths = [path for path in run.operands[-1:] if ":" not in path]
        case "rmdir" if "/s" in run.line.lower().split():
            yield from _deletions(replace(run, program="rd"))
            return
        case _:
            return
    yield from (FileUse(Touch.REPLACE, path, run.place) for path in paths)
