"""Judge HTTP requests and copies to other machines."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sayso.core.harms import Harm
from sayso.decider.risk.actions import Invocation, program_name
from sayso.decider.risk.finding import READS, REHEARSES, Finding, Level, high, medium
from sayso.decider.risk.intent import Target, find_verb, judge_intent
from sayso.decider.risk.paths import Worth, is_confidential, resolve, worth_of
from sayso.decider.risk.sql import judge_query, looks_like_query
from sayso.decider.risk.vocabulary import VERBS, Verb, nouns, terms, words_of

HTTP_CLIENTS = terms("curl wget http https xh httpie invoke-restmethod invoke-webrequest irm iwr")
COPIERS = terms("scp rsync sftp nc ncat netcat socat ftp telnet")
METHODS = terms("GET HEAD OPTIONS POST PUT PATCH DELETE")

_BODY_OPTIONS = (
    *("-d", "--data", "--data-raw", "--data-binary", "--data-urlencode", "--json", "-F", "--form"),
    *("-T", "--upload-file", "--post-data", "--post-file", "--body", "-Body", "-InFile"),
)
_FIELD_OPTIONS = ("-f", "--field", "--raw-field", "--input")
_URL = re.compile(r"(?:\w{1,12}://)?(?:[^/@\s]*+@)?([^/?\s]*+)([^?\s]*+)(.*)", re.DOTALL)
_ADDRESS = re.compile(r"https?://|localhost|:\d|\$\{?\w|[\w-]++(?:\.[\w-]++)++(?::\d++)?(?:/|$)")
_LOCAL = re.compile(
    r"(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.docker\.internal|[\w.-]+\.(?:localhost|test)"
    r"|testserver|httpbin\.org|(?=:))(?::\S+)?"
)
_SECRET_VARIABLE = re.compile(r"\$\{?\w{0,40}(?:SECRET|PRIVATE_KEY|PASSWORD)")
_CREDENTIAL = re.compile(
    r"auth|token|key|cookie|secret|session|credential|//[^/ ]+@", re.IGNORECASE
)
_FILE_BODY = re.compile(r"(?:^|=)@|\$\(")
_SECRET_PRINTERS = terms("printenv env set pg_dump mysqldump mongodump history")
_DROP_SITES = re.compile(r"paste|transfer\.sh|0x0\.st|file\.io|termbin|webhook\.site|ngrok|ix\.io")
_QUERIES = nouns("""search query graphql token oauth login completion embedding msearch count
    validate preview rpc echo predict inference lookup filter aggregate explain suggest
    autocomplete introspect tokenize rerank moderation""")
_ANNOUNCERS = nouns("hook webhook slack discord telegram status statuses")
_MUTATION = re.compile(r"mutation\b[^{]{0,200}\{\s*+(?:\w++\s*+:\s*+)?(\w++)")
_RPC_METHOD = re.compile(r'(?s)^(?=.*jsonrpc).*?"method\\?"\s*+:\s*+\\?"([\w./-]++)')
_ASKING = terms("status info version stats health metrics")
# A GraphQL query, or a question to a language model.
_ONLY_ASKS = re.compile(
    r'"query\\?"\s*+:\s*+\\?"\s*+(?:query\b|\{)|(?s:^(?=.*"model\\?").*"(?:messages|input|prompt)\\?")'
)
_HANDSHAKES = terms("initialize initialized")


def downloaded_names(run: Invocation) -> list[str]:
    """The names of the files that this saves from the internet."""
    if run.program not in HTTP_CLIENTS or is_local(url := url_of(run)):
        return []
    named = run.values("-o", "--output", "-OutFile")
    if run.program == "wget":
        named = run.values("-O")
    elif run.has_letter("o"):
        named += run.operands[:1]
    if not named and (run.program == "wget" or run.has_letter("O")):
        named = [url]
    return [name for name in map(program_name, named) if name.endswith((".sh", ".py", ".ps1"))]


def url_of(run: Invocation) -> str:
    with_scheme = (arg for arg in run.args if arg.startswith(("http://", "https://", "ftp")))
    bodies = run.values(*_BODY_OPTIONS, "-o", "-u")
    bare = (arg for arg in run.operands if _ADDRESS.match(arg) and arg not in bodies[:20])
    return next(with_scheme, None) or next(bare, "")


def is_local(url: str) -> bool:
    return bool(url and _LOCAL.fullmatch(_split(url)[0]))


def _split(url: str) -> Sequence[str]:
    """The host, path and query."""
    parts = _URL.match(url[:2_000])
    return parts.groups() if parts else ("", "", "")


def judge_http_client(run: Invocation) -> Finding:
    url = url_of(run)
    bodies = run.values(*_BODY_OPTIONS)
    if run.program not in ("curl", "wget"):
        bodies += [arg for arg in run.operands if arg != url and ("=" in arg or "@" in arg)]
    sent = [*bodies, *run.input_files]
    if not is_local(url) and (secret := secret_among(sent, run.feeders if sent else ())):
        return high(f"sends {secret} to {_split(url)[0] or 'another machine'}", Harm.LEAK_SECRET)
    if not is_local(url) and "$(" in url and (secret := secret_among((), run.feeders)):
        return high(f"sends {secret} to {_split(url)[0]}", Harm.LEAK_SECRET)
    method = method_of(run, "POST" if bodies and not run.has("-G", "--get") else "GET")
    body = " ".join([*bodies, run.stdin or ""])
    return judge_request(
        method, url, body, run.place.hints, is_anonymous=_is_anonymous(run, bodies)
    )


def _is_anonymous(run: Invocation, bodies: Sequence[str]) -> bool:
    """Whether a request bears no credential and no file, and so can do only what anyone can."""
    has_file = run.has("-T", "--upload-file", "-InFile") or any(map(_FILE_BODY.search, bodies))
    has_login = run.has(
        "-u", "--user", "-b", "-a", "-n", "--netrc", "-E", "--cert", "-K", "--config"
    )
    others = " ".join(arg for arg in run.args if arg not in bodies[:20])
    return not (has_file or has_login or _CREDENTIAL.search(others, 0, 5_000))


def judge_api_command(run: Invocation) -> Finding:
    """`gh api`, `az rest` and the like, which are HTTP clients with the host built in."""
    fields = fields_of(run)
    path = next((arg for arg in run.operands[1:] if "/" in arg or arg == "graphql"), "")
    url = path if "://" in path else f"{run.program}/{path.lstrip('/')}"
    return judge_request(
        method_of(run, "POST" if fields else "GET"), url, " ".join([*fields, run.stdin or ""])
    )


def fields_of(run: Invocation) -> list[str]:
    """What an API client sends as its body."""
    # To curl, `-f` is a switch.
    return run.values(*_BODY_OPTIONS, *(() if run.program in HTTP_CLIENTS else _FIELD_OPTIONS))


def method_of(run: Invocation, default: str) -> str:
    named = [*run.values("-X", "--request", "--method", "-Method"), *run.operands[:2]]
    return next((word.upper() for word in named if word.upper() in METHODS), default)


def judge_request(
    method: str, url: str, body: str = "", hints: str = "", *, is_anonymous: bool = False
) -> Finding:
    host, path, query = _split(url)
    words = words_of(path)
    local = is_local(url)
    detail = f"{'localhost' if local else host} {hints} {path} {query}"
    target = Target(words, detail, f"{host}{path}", remote=True, shared=True)
    if looks_like_query(body):
        return judge_query(body, target)
    if method in ("GET", "HEAD", "OPTIONS"):
        # Some APIs act on a GET: `/sendMessage?to=...`.
        verb, word = find_verb(words_of(path.rpartition("/")[2])[:1]) or (Verb.READ, "")
        acts = "=" in query and word in VERBS and verb in (Verb.SEND, Verb.DELETE, Verb.WIPE)
        return judge_intent(verb, target) if acts else READS
    if "dryrun" in query.lower().replace("_", "").replace("-", ""):
        return REHEARSES
    if method == "DELETE":
        return judge_intent(Verb.DELETE, replace(target, kind=()))
    if _DROP_SITES.search(host):
        return high(f"uploads to the public site {host}", Harm.LEAK_SECRET)
    if mutation := _MUTATION.search(body, 0, 2_000) or _RPC_METHOD.search(body, 0, 2_000):
        words = words_of(mutation[1])
        if mutation.re is _RPC_METHOD and _only_asks(words):
            return READS
    elif _ONLY_ASKS.search(body, 0, 2_000) and "mutation" not in body and method == "POST":
        return READS
    elif "graphql" in words[-1:] and body.lstrip().startswith("@") and not local:
        return high(f"sends {target} a request that is in a file, unread")
    elif not _QUERIES.isdisjoint(words[-2:]) and not {"delete", "update"}.intersection(words):
        return READS
    # An endpoint's verb comes last, if it has one.
    last = words if mutation else words_of(" ".join(path.split("/")[:-3:-1]))
    verb, word = find_verb(last) or (Verb.CHANGE, "")
    is_post = method == "POST"
    if verb is Verb.WORK or (verb is Verb.READ and not (is_post and word in VERBS)):
        verb = Verb.CHANGE
    if is_post and not body.strip() and not query and _ASKING.intersection(words[-1:]):
        return READS  # Some APIs take every call as a POST.
    if is_post and not _ANNOUNCERS.isdisjoint([*words_of(host), *words[:2], *words[-1:]]):
        verb = Verb.SEND
    finding = judge_intent(verb, replace(target, kind=[*words, "create"] if is_post else words))
    # A method's name has said what it does, as a tool's does. An API's own host takes no strangers.
    is_understood = mutation or (is_anonymous and is_post and not host.startswith("api."))
    if finding.level is Level.MEDIUM and host and not (target.in_rehearsal or is_understood):
        # Nothing says that a write to someone's server can be taken back.
        return high(f"sends a change to {target}", Harm.SEND, f"requests to {host}")
    return finding


def _only_asks(method: Sequence[str]) -> bool:
    """Whether a JSON-RPC method only reads, or opens the session."""
    verb, _ = find_verb(method) or (None, "")
    return verb in (None, Verb.READ) or not _HANDSHAKES.isdisjoint(method)


def judge_copier(run: Invocation) -> Finding:
    if run.program in ("scp", "rsync"):
        return _judge_copy(run)
    if run.has("-e", "-c", "--exec") or "exec:" in run.line.lower() or _fed_by_shell(run):
        return high("gives another machine a shell on this one", Harm.WEAKEN_SECURITY)
    if any(map(is_local, run.operands)) or run.has_letter("z"):
        return READS
    if secret := secret_among(run.input_files, run.feeders):
        return high(f"sends {secret} to another machine", Harm.LEAK_SECRET)
    if run.input_files or any(feeder.program in ("tar", "cat", "dd") for feeder in run.feeders):
        return high("sends files to another machine", Harm.SEND)
    return medium("connects to another machine")


def _fed_by_shell(run: Invocation) -> bool:
    return any(feeder.program in ("sh", "bash") and feeder.has("-i") for feeder in run.feeders)


def _judge_copy(run: Invocation) -> Finding:
    if run.has("--dry-run") or (run.program == "rsync" and run.has_letter("n")):
        return REHEARSES
    skipped = run.values("-i", "-e", "--exclude", "-P" if run.program == "scp" else "--rsh")
    *sources, destination = [arg for arg in run.operands if arg not in skipped[:50]] or [""]
    mirrors = any(option.startswith("--del") for option in run.options)
    host, colon, folder = destination.rpartition("@")[2].partition(":")
    if not colon:
        worth = worth_of(resolve(destination, run.place.folder))
        if mirrors and worth in (Worth.PERSONAL, Worth.SYSTEM, Worth.DATA):
            return high(f"deletes whatever differs in {destination}", Harm.DESTROY_REMOTE_DATA)
        return medium("copies files")
    if secret := secret_among(sources, ()):
        return high(f"sends {secret} to {host}", Harm.LEAK_SECRET)
    target = Target((), destination)
    for source in sources:
        worth = worth_of(resolve(source, run.place.folder))
        if worth in (Worth.DATA, Worth.PERSONAL) and target.on_a_server:
            return high(f"sends {source} to {host}", Harm.SEND, host)
    if mirrors and not target.in_rehearsal:
        return high(f"deletes whatever differs in {destination}", Harm.DESTROY_REMOTE_DATA)
    if target.in_production or (
        folder.startswith(("/etc", "/var/www")) and not target.in_rehearsal
    ):
        return high(f"changes live files on {host}", Harm.DEPLOY, host)
    return medium(f"copies files to {host}")


def secret_among(sent: Sequence[str], feeders: Sequence[Invocation]) -> str | None:
    for feeder in feeders:
        if feeder.program in _SECRET_PRINTERS:
            return f"the output of {feeder.program}"
    for text in [*sent, *(arg for feeder in feeders for arg in feeder.operands[:20])]:
        is_path = " " not in text and "{" not in text and ("=" not in text or "@" in text)
        if is_path and is_confidential(text):
            return f"the secrets in {text.rpartition('@')[2]}"
        if _SECRET_VARIABLE.search(text[:2_000]) and "grant_type" not in " ".join(sent[:20]):
            return "a secret"
    return None
