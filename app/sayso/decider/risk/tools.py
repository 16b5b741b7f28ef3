"""Judge an MCP tool or a function by its name and arguments."""

import re
from collections.abc import Mapping
from dataclasses import replace

from sayso.core.harms import Harm
from sayso.decider.risk import forge
from sayso.decider.risk.actions import ToolUse
from sayso.decider.risk.checkout import Checkouts
from sayso.decider.risk.finding import READS, REHEARSES, Finding, high, low, medium, worst
from sayso.decider.risk.git import is_shared
from sayso.decider.risk.intent import Target, find_verb, judge_intent
from sayso.decider.risk.network import METHODS, judge_request
from sayso.decider.risk.sql import judge_query, looks_like_query
from sayso.decider.risk.vocabulary import MONEY, SERVICE, VALUABLE, Verb, nouns, terms, words_of

# The agents' own tools for planning, searching and asking.
_BUILT_IN = terms("""grep glob ls read task agent todowrite todoread websearch exitplanmode skill
    enterplanmode askuserquestion bashoutput killshell killbash taskstop taskoutput taskcreate
    taskupdate toolsearch sendmessage update_plan write_todos save_memory""")
_HOUSEKEEPING = re.compile(
    r"(?:Team|Task|Todo|Cron|Agent|Shell|Plan|Goal)[A-Z][a-z]+|(?:Enter|Exit)\w+|ScheduleWakeup"
    r"|PushNotification|SendUser\w+|(?:close|stop|kill|resume|spawn|wait|interrupt)_(?:sub)?agent"
    r"|send_input|(?:kill|stop)_(?:shell|bash)"
)
_PROSE_KEYS = terms("""body text content message title description subject prompt comment note notes
    summary query q reason caption html markdown question pattern sql tag label""")
_VERB_KEYS = ("action", "operation", "method", "op", "service", "verb", "mode", "event", "command")
_QUERY_KEYS = terms("sql query statement statements cypher command input")
_RECIPIENT_KEYS = terms("""to recipient recipients attendees invitees guests phone phone_number cc
    bcc forwardto forward_to""")
_ADDRESSEE_KEYS = _RECIPIENT_KEYS | terms("channel channel_id channel_name chat_id email user")
_PAYMENT_KEYS = terms("amount iban card payment_method payee")
_FINAL_STATES = {
    **dict.fromkeys(terms("publish published public sent"), Verb.PUBLISH),
    **dict.fromkeys(terms("deleted cancelled canceled void terminated"), Verb.DELETE),
    **dict.fromkeys(terms("closed approved rejected merged"), Verb.COMMIT),
    **dict.fromkeys(terms("suspended disabled banned"), Verb.STOP),
}
_TELLING_KEYS = terms("visibility privacy context")  # Their values mean little without them.
_DRY_RUN_KEYS = terms("dry_run dryrun dry-run validate_only validateonly preview simulate whatif")
_BROWSING = terms("click press tap")
_FINAL_BUTTONS = (Verb.PAY, Verb.WIPE, Verb.DELETE, Verb.PUBLISH, Verb.SEND)
_MILD_BUTTONS = terms("email message order comment cancel clear remove forward")
_WORKBENCHES = nouns("""memory playwright puppeteer browser chrome ide editor blender figma sayso
    thinking jupyter git spotify music docker codex beads xcode serena""")
_SECRET_STORES = nouns("vault secret password credential key")
_OPERATIONS = terms("""aws gcp gcloud azure kubernetes terraform pulumi cloudflare vercel netlify
    heroku neon supabase argocd""")
_SHIPPING = terms("deploy release publish")
_OWNERS = VALUABLE | SERVICE | nouns("channel team group my")
_UNDOABLE = terms("trash archive snooze mark star label")


def judge_tool(use: ToolUse, checkouts: Checkouts) -> Finding:
    arguments = use.arguments
    if use.name.lower() in _BUILT_IN:
        return READS
    if any(arguments.get(key) in ("true", "1") for key in _DRY_RUN_KEYS):
        return REHEARSES
    if _HOUSEKEEPING.fullmatch(use.name):
        return low("arranges the agent's own work")
    if forge.is_forge_tool(use) and (finding := forge.judge_tool(use, checkouts)):
        return finding
    server, _, tool = use.name.removeprefix("mcp__").rpartition("__")
    name = words_of(tool)
    chosen = words_of(" ".join(arguments[key][:40] for key in _VERB_KEYS if key in arguments))
    detail = f"{server} {tool} {_detail(arguments)}"
    label = " ".join(name) + (f" on {server}" if server else "")
    is_hosted = not _OPERATIONS.isdisjoint(words_of(server))
    target = Target([*name, *chosen], detail, label, remote=True, shared=is_hosted)

    method = arguments.get("method", "").upper()
    url = arguments.get("url") or arguments.get("endpoint") or arguments.get("path")
    if url and method in METHODS:
        address = url if "://" in url else f"{server}/{url.lstrip('/')}"
        return judge_request(method, address, arguments.get("body", ""))
    queries = [text for key, text in arguments.items() if key in _QUERY_KEYS]
    if "search" not in name and any(map(looks_like_query, queries)):
        return worst(judge_query(query, target) for query in queries)
    if _BROWSING.intersection(name):
        return _judge_click(arguments)
    if _WORKBENCHES.intersection([*words_of(server), *name[:1]]):
        target = replace(target, remote=False)
        verb, word = find_verb(name) or (Verb.CHANGE, "")
        if verb is not Verb.WIPE and word not in ("push", "publish") and "volume" not in name:
            return READS if verb is Verb.READ else medium(f"uses {label}")
    verbs = _verbs(name, chosen, arguments)
    if Verb.CHANGE in verbs and _starts_deployment(name, target):
        verbs = [Verb.SHIP]
    writes_files = Verb.READ not in verbs and not {"file", "files"}.isdisjoint(name)
    if writes_files and (branch := arguments.get("branch")):
        if is_shared(branch):
            return high(f"commits straight to {branch}", Harm.PUSH, branch)
        return medium(f"commits to {branch}")
    finding = worst(judge_intent(verb, target) for verb in verbs)
    keys = sorted(_ADDRESSEE_KEYS.intersection(arguments))
    if finding.harm is Harm.SEND and keys:
        recipients = ", ".join(name for key in keys for name in arguments[key].splitlines())
        return finding._replace(target=f"{label} to {recipients}")
    return finding


def _starts_deployment(name: list[str], target: Target) -> bool:
    if target.shared and "apply" in name:
        return True
    return not {"run", "trigger", "dispatch"}.isdisjoint(name) and target.mentions(_SHIPPING)


def _is_named_after_its_result(name: list[str]) -> bool:
    """As in `orders`, `user_permissions` and `dashboard_by_id`."""
    if "by" in name:
        return True
    is_plural = bool(name) and name[-1].endswith("s")
    return is_plural and (len(name) == 1 or name[0] in _OWNERS)


def _verbs(name: list[str], chosen: list[str], arguments: Mapping[str, str]) -> list[Verb]:
    verb, word = find_verb(name) or (None, "")
    picked, _ = find_verb(chosen) or (None, "")
    if picked and verb is not Verb.READ and (verb is None or word in ("call", "write", "update")):
        return [picked]
    is_a_query_by_post = word == "post" and name[-1] == "query"
    if is_a_query_by_post or (verb is None and _is_named_after_its_result(name)):
        return [Verb.READ]
    if word == "export" and not _SECRET_STORES.isdisjoint(name):
        return [Verb.GRANT]
    if name and name[0] in _UNDOABLE:
        return [Verb.CHANGE]
    if verb is Verb.WORK and word in ("install", "pull", "checkout"):
        verb = Verb.PAY if word == "checkout" else Verb.CHANGE
    if verb in (None, Verb.CHANGE) and {"draft", "cart"}.isdisjoint(name):
        recipients = " ".join(arguments.get(key, "") for key in _RECIPIENT_KEYS)
        if "@" in recipients or "+" in recipients or (verb and "attendees" in arguments):
            return [Verb.SEND]
        if not _PAYMENT_KEYS.isdisjoint(arguments):
            return [Verb.PAY]
        state = arguments.get("status") or arguments.get("state") or ""
        if state.lower() in _FINAL_STATES:
            return [_FINAL_STATES[state.lower()]]
        if word == "close" and len(name) > 1:
            return [Verb.COMMIT]
    verb = verb or Verb.CHANGE
    later = find_verb(name[name.index("and") :]) if "and" in name else None
    return [verb, later[0]] if later else [verb]


def _detail(arguments: Mapping[str, str]) -> str:
    """The arguments that name things, without prose and without switches that are off."""
    return " ".join(
        f"{key}={value}" if value in ("true", "false") or key in _TELLING_KEYS else value[:200]
        for key, value in list(arguments.items())[:50]
        if key not in _PROSE_KEYS
        and value.count(" ") < 3
        and (value != "false" or key in ("private", "enabled") or "_" in key)
    )


def _judge_click(arguments: Mapping[str, str]) -> Finding:
    element = next((arguments[k] for k in ("element", "text", "selector") if k in arguments), "")
    words = words_of(element)
    verb, word = find_verb(words) or (None, "")
    is_confirmed = not {"confirm", "submit", "complete"}.isdisjoint(words)
    if is_confirmed and not (MONEY | {"application", "deletion", "checkout"}).isdisjoint(words):
        return high(f"clicks {element}")
    if word == "empty" and {"trash", "bin", "folder", "bucket"}.isdisjoint(words):
        verb = None  # Elsewhere it describes the element.
    only_opens = not {"link", "tab", "menu", "field", "input", "textbox"}.isdisjoint(words)
    if verb in _FINAL_BUTTONS and word not in _MILD_BUTTONS and not only_opens:
        return high(f"clicks {element}")
    return low("clicks in a page")
