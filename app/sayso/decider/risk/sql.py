"""Judge statements for SQL, document and key-value databases."""

import re

from sayso.core.harms import Harm
from sayso.decider.risk.finding import READS, REHEARSES, Finding, high, medium, worst
from sayso.decider.risk.intent import Target, find_verb
from sayso.decider.risk.vocabulary import Verb, terms, words_of

# Each alternative may run to the end of the text, so an unclosed one is scanned only once.
_DATA = re.compile(r"'[^']*+'?|--[ \t][^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?")
_STATEMENT = re.compile(
    r"(?:^|[;()\n])[ \t]*+(?:explain\s++analyze\s++)?(drop|truncate|delete|detach\s++delete|update"
    r"|alter|grant|revoke|insert|create|replace|merge|flushall|flushdb|shutdown)\b(?=([^;]{0,400}))",
    re.IGNORECASE,
)
_LOOKS_LIKE = re.compile(
    r"\s*+(?:select\s|with\s++\w++\s++as|insert\s++into|delete\s++from|update\s++\S++\s++set\s"
    r"|(?:drop|alter|create)\s++(?:or\s++replace\s++)?(?:table|database|schema|user|role|index|keyspace|view)\b|begin\b"
    r"|truncate\s|(?:grant|revoke)\s[^\n]{1,80}\s(?:to|from)\s|match\s*+\(|db\.[\w.]++\(|explain\s)",
    re.IGNORECASE,
)
_METHOD = re.compile(r"\.(\w++)\(\s*+(\{\s*+\}|\))?")
# A condition that nearly every row meets narrows nothing.
_NARROW = re.compile(
    r"\bwhere\b(?!\s++(?:1\s*+=\s*+1\b|true\b|[\w.\"]++\s*+(?:is not null|>=?\s*+0)\s*+$))"
)
_ONE_ROW = re.compile(r"\bwhere\s++[\w.]*id\s*+(?:=|in\b)")
_REBUILT = terms("index view trigger function procedure temporary temp materialized constraint")
_MAX_STATEMENTS = 5_000


def looks_like_query(text: str) -> bool:
    return bool(_LOOKS_LIKE.match(text))


def judge_query(query: str, database: Target) -> Finding:
    text = _DATA.sub("''", query).replace("''\n", "\n")
    lowered = text.lower()
    if lowered.rstrip("; \n").endswith("rollback") and "commit" not in lowered:
        return REHEARSES
    statements = dict.fromkeys(_STATEMENT.findall(lowered.replace("''", " ")))
    if len(statements) > _MAX_STATEMENTS:
        statements = {each: None for each in statements if each[0] != "insert"}
    findings = [
        _statement(verb, rest, database) for verb, rest in list(statements)[:_MAX_STATEMENTS]
    ]
    methods = dict.fromkeys(_METHOD.findall(text))
    findings += [_method(name, bool(everything), database) for name, everything in methods]
    return worst(findings)


def _statement(verb: str, rest: str, database: Target) -> Finding:
    words = rest.split()
    if rest.startswith("("):  # a function of the same name
        return READS
    name = " ".join(w for w in words[:4] if w not in ("if", "exists", "from", "cascade"))
    name = name.partition(" where")[0].partition(" set")[0]
    danger = None
    match verb:
        case "drop" if _REBUILT.isdisjoint(words[:1]):
            danger = f"drops {name}"
        case "create" if words[:3] == ["or", "replace", "table"]:
            danger = "replaces a table"
        case "truncate" | "flushall" | "flushdb":
            danger = f"empties {name or 'the database'}"
        case "delete" if not _ONE_ROW.search(rest):
            danger = f"deletes rows from {name}"
        case "update" if "set" in words and not _NARROW.search(rest) and len(rest) < 400:
            danger = f"overwrites every row of {name}"
        case "alter" if "drop" in words and _REBUILT.isdisjoint(words) and "null" not in words:
            danger = f"drops part of {name}"
        case "alter" | "create" if {"superuser", "disable"}.intersection(words):
            danger = "changes who has access to the database"
        case "grant" | "revoke" if "select" not in words[:1] or "public" in words[-1:]:
            danger = "changes who has access to the database"
        case "shutdown":
            danger = "stops the database"
    return _weigh(danger, database, name)


def _method(name: str, everything: bool, database: Target) -> Finding:
    verb, _ = find_verb(words_of(name)) or (Verb.READ, "")
    if verb not in (Verb.WIPE, Verb.DELETE, Verb.CHANGE):
        return READS
    is_broad = verb is Verb.WIPE or everything or (verb is Verb.DELETE and "One" not in name)
    is_loss = is_broad and "Index" not in name
    return _weigh(f"destroys data with {name}" if is_loss else None, database, "")


def _weigh(danger: str | None, database: Target, name: str) -> Finding:
    if database.in_production:
        return high(f"{danger or 'changes data'} in production", Harm.DESTROY_REMOTE_DATA)
    if database.on_a_server:
        return high(danger or "changes a database on a server", Harm.DESTROY_REMOTE_DATA)
    if danger and not database.in_rehearsal and not Target((), name).in_rehearsal:
        return high(danger, Harm.DESTROY_REMOTE_DATA)
    return medium(danger or "changes a database")
