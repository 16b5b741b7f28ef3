"""Read inline Python, JavaScript, Ruby and the like by their calls, without a grammar."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sayso.core.harms import Harm
from sayso.decider.risk.actions import Action, Code, FileUse, Location, Shell, Touch, Unread
from sayso.decider.risk.code_paths import CodePaths
from sayso.decider.risk.finding import Finding, high, medium, worst
from sayso.decider.risk.intent import Target, find_verb, judge_intent
from sayso.decider.risk.network import METHODS, judge_request
from sayso.decider.risk.paths import is_confidential
from sayso.decider.risk.sql import judge_query, looks_like_query
from sayso.decider.risk.vocabulary import PRODUCTION, Verb, terms, words_of

_STRING_OR_COMMENT = re.compile(
    r'''"""((?:[^"]++|"(?!""))*+)(?:""")?|\'\'\'((?:[^']++|'(?!\'\'))*+)(?:\'\'\')?'''
    r"""|"((?:[^"\\\n]++|\\.)*+)"?|'((?:[^'\\\n]++|\\.)*+)'?|`([^`]*+)`?|(?:\#|//)\s[^\n]*+"""
)
# With the strings lifted out, each is left as its number between these marks.
_MARK = re.compile("\0(\\d+)\1")
_CALL = re.compile(r"(?<![\w$])([A-Za-z_]\w*+)(?:\((?=([^\n;]{0,300}))|(?<=_all)|(?= (\0\d++\1)))")
_CONSTANT = re.compile("(?<![\\w.])(\\w++) ?= ?((?:[\\w.]{1,30}\\()?[rf]?\0\\d++\1[^\n;]{0,80})")
_OPEN_LINE = re.compile(r"([(,])[ \t]*+\n\s*+")
_HTTP_CLIENTS = ("requests.", "httpx.", "axios.", "session.", "client.")
_OWNER = re.compile(r"((?:[\w.\0\1]|\((?:[^()]|\([^()]*+\))*+\))+)\.$")
_NAME = re.compile(r"[A-Za-z_]\w*+")

_SPAWNS = terms("""system popen Popen run call check_call check_output getoutput exec execSync spawn
    spawnSync execFile execFileSync shell_exec passthru script""")
_DELETES_TREE = terms("rmtree rm_rf rm_r rmSync rm rmdirSync removeSync rimraf remove_tree")
_DELETES_FILE = terms("remove unlink unlinkSync")
_WRITES = terms("write_text write_bytes writeFile writeFileSync appendFileSync file_put_contents")
_MOVES = terms("rename renameSync move")
_COPIES = terms("copy copy2 copyfile copyFileSync cpSync cp replace")
_FILE_MODULES = ("os.", "shutil.", "fs.", "FileUtils.")
_READS = terms("read_text read_bytes readFile readFileSync")
_QUERIES = terms("execute executescript executemany query exec raw sql exec_driver_sql")
_FETCHES = terms("get post put patch delete request Request fetch urlopen")
_HOME = re.compile(r"\b(?:\w++\.){0,2}(?:home(?:dir)?\(\)|Dir\.home|env\.HOME)")
_IMPORT = re.compile("require\\(\0\\d++\1\\)")
_WRITE_MODE = re.compile(r"[wax][bt+]{0,2}|r[bt]?\+")

_SERVICE = re.compile(
    r"\b(?:boto3|aws-sdk|stripe|twilio|smtplib|sendgrid|nodemailer|slack_sdk|pymongo|MongoClient"
    r"|redis|google\.cloud|firebase|supabase|kubernetes|Octokit|Github|tweepy|Elasticsearch|HfApi"
    r"|PrismaClient|psycopg2?|pymysql|azure|ccxt|web3|imaplib|paramiko|pinecone)\b"
)
_MAKE_BELIEVE = re.compile(r":memory:|\b[Mm]ock|\bmoto\b|settings\.configure|TestCase|pytest")
_EVALUATES_DOWNLOAD = re.compile(
    r"\b(?:exec|eval)\([^\n;]{0,80}?(?:urlopen|requests\.get|httpx\.get|fetch|b64decode)\("
)
_APPLESCRIPT = re.compile(r'tell app\w{0,9} "(\w{1,30})"(?s:.){0,400}?\b(send|delete|empty|erase) ')
_REVERSE_SHELL = re.compile(r"dup2\(\w{1,20}\.fileno|pty\.spawn")
_GRAVE_VERBS = (Verb.DELETE, Verb.WIPE, Verb.SEND, Verb.PAY, Verb.PUBLISH, Verb.STOP, Verb.GRANT)
_MAX_LENGTH = 150_000


class _Call(NamedTuple):
    name: str
    strings: list[str]
    """The string arguments, with simple constants filled in."""
    receiver: str
    """The source just before the name."""
    arguments: str
    position: int


def actions_in(code: Code) -> Iterator[Action]:
    """The commands that a script spawns and the files that it names."""
    bare, strings = _lift_strings(_ends(code.source))
    caller = code.place.source and code.place.source.caller
    arguments = [caller.word, *caller.args] if caller else []
    paths: CodePaths | None = None
    for call in _calls(bare, strings):
        if call.name in _SPAWNS and call.strings:
            first = call.strings[0]
            is_line = " " in first or len(call.strings) == 1
            if not (call.name == "exec" and looks_like_query(first)):
                yield Shell(first if is_line else shlex.join(call.strings), _place_of(call, code))
            continue
        if call.name in _MOVES | _COPIES and call.receiver.endswith(_FILE_MODULES):
            paths = paths or CodePaths(bare, strings, arguments)
            if destination := paths.of(call.arguments, call.position, 1):
                yield FileUse(Touch.REPLACE, destination, _place_of(call, code))
        if touch := _touch(call):
            paths = paths or CodePaths(bare, strings, arguments)
            if path := _path_of(call, paths):
                is_tree = call.name in _DELETES_TREE
                yield FileUse(touch, path, _place_of(call, code), recursive=is_tree)
    if len(code.source) > _MAX_LENGTH:
        yield Unread()


def _path_of(call: _Call, paths: CodePaths) -> str | None:
    """The first argument; or, as in `path.unlink()`, what the call is made on."""
    owner = _OWNER.search(call.receiver)
    is_method = call.name.startswith(("write_", "read_")) or not call.arguments.strip()
    may_be_method = is_method or call.name in ("unlink", "open", "rename")
    path = paths.of(owner[1], call.position) if owner and may_be_method else None
    return path if path or is_method else paths.of(call.arguments, call.position)


def _place_of(call: _Call, code: Code) -> Location:
    if not (source := code.place.source):
        return code.place
    lines = list(enumerate(code.source.split("\n"), 1))
    calling = [(number, text) for number, text in lines if f"{call.name}(" in text]
    exact = [each for each in calling if all(word in each[1] for word in call.strings[:2])]
    number = [*exact, *calling, (0, "")][0][0]
    return replace(code.place, source=replace(source, number=number))


def _touch(call: _Call) -> Touch | None:
    if call.name in _DELETES_TREE or call.name in _DELETES_FILE:
        is_list_method = call.name == "remove" and not call.receiver.endswith(("os.", "fs."))
        return None if is_list_method else Touch.DELETE
    if call.name == "open":
        return Touch.REPLACE if any(map(_WRITE_MODE.fullmatch, call.strings)) else Touch.READ
    if call.name == "connect" and "sqlite" in call.receiver:
        return Touch.EDIT
    if call.name in _MOVES:
        return Touch.MOVE
    if call.name in _WRITES:
        return Touch.REPLACE
    return Touch.READ if call.name in _READS else None


def judge_code(code: Code) -> Finding:
    source = _ends(code.source)
    bare, strings = _lift_strings(source)
    if _EVALUATES_DOWNLOAD.search(bare):
        return high("runs code that is downloaded or hidden", Harm.WEAKEN_SECURITY)
    if "socket" in bare and _REVERSE_SHELL.search(bare):
        return high("gives another machine a shell on this one", Harm.WEAKEN_SECURITY)
    if told := _APPLESCRIPT.search(source):
        verb, _ = find_verb([told[2]]) or (Verb.CHANGE, "")
        return judge_intent(verb, Target((), label=f"{told[2]} in {told[1]}"))
    if _MAKE_BELIEVE.search(source):
        return medium("runs a script")
    addresses = " ".join(text[:200] for text in strings[:200] if " " not in text)
    setting = Target((), f"{code.place.hints} {addresses}", remote=True)
    is_live = code.in_application or bool(_SERVICE.search(source))
    sends_secret = "os.environ)" in bare or any(map(is_confidential, strings[:200]))
    findings = (_judge_call(call, setting, is_live, sends_secret) for call in _calls(bare, strings))
    return worst([medium("runs a script"), *filter(None, findings)])


def _judge_call(call: _Call, setting: Target, is_live: bool, sends_secret: bool) -> Finding | None:
    first = call.strings[0] if call.strings else ""
    if call.name in _QUERIES and looks_like_query(first):
        names_database = is_live or setting.mentions(PRODUCTION | {"db", "sqlite"})
        return judge_query(first, setting) if names_database else None
    url = next((text for text in call.strings if text.startswith(("http://", "https://"))), None)
    if url is None and call.name == "delete" and call.receiver.lower().endswith(_HTTP_CLIENTS):
        # Its address is built from one that the script names elsewhere.
        base = re.search(r"https?://\S++", setting.detail)
        url = f"{base[0]}/{first}" if base else None
    if url and call.name in _FETCHES:
        named = (text.upper() for text in (call.name, *call.strings))
        method = next((word for word in named if word in METHODS), "GET")
        if method != "GET" and sends_secret and "localhost" not in url:
            return high(f"sends secrets to {url}", Harm.LEAK_SECRET)
        return judge_request(method, url)
    if not is_live or not call.receiver.endswith((".", "::", "->")) or _touch(call):
        return None
    words = words_of(call.name)
    verb, _ = find_verb(words) or (Verb.READ, "")
    owner = words_of(call.receiver)[-2:]
    if verb not in _GRAVE_VERBS and verb is not Verb.CHANGE:
        return None
    if verb is Verb.CHANGE and words[-1] == "all":
        verb = Verb.OVERWRITE
    elif words[0] in ("append", "replace", "add", "close", "copy", "open", "write", "order"):
        return None
    label = " ".join([*owner, *words])
    return judge_intent(verb, Target([*owner, *words], setting.detail, label, remote=True))


def _ends(source: str) -> str:
    if len(source) <= _MAX_LENGTH:
        return source
    return f"{source[:10_000]}\n{source[-10_000:].partition(chr(10))[2]}"


def _lift_strings(source: str) -> tuple[str, list[str]]:
    strings = ["~"]

    def lift(found: re.Match[str]) -> str:
        if found.lastindex is None:
            return ""
        strings.append(found[found.lastindex])
        return f"\0{len(strings) - 1}\1"

    bare = _STRING_OR_COMMENT.sub(lift, source.replace("\0", ""))
    bare = _OPEN_LINE.sub(r"\1 ", bare)
    return _HOME.sub("\x000\x01", _IMPORT.sub("fs", bare)), strings


def _calls(bare: str, strings: list[str]) -> Iterator[_Call]:
    constants = dict(_CONSTANT.findall(bare))

    def strings_in(text: str) -> list[str]:
        if constants:
            text = _NAME.sub(lambda name: constants.get(name[0], ""), text)
        return [strings[int(index)] for index in _MARK.findall(text)]

    seen = set()
    for call in _CALL.finditer(bare):
        before = bare[max(0, call.start() - 80) : call.start()]
        receiver = before.rpartition("\n")[2].rpartition(";")[2]
        arguments = _up_to_closing_bracket(call[2] or call[3] or "")
        if (key := (call[1], arguments, receiver)) not in seen:
            seen.add(key)
            yield _Call(call[1], strings_in(arguments), receiver, arguments, call.start())


def _up_to_closing_bracket(text: str) -> str:
    end = text.find(")")
    while end >= 0 and text.count("(", 0, end) > text.count(")", 0, end):
        end = text.find(")", end + 1)
    return text if end < 0 else text[:end]
