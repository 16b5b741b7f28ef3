"""Judge a verb by its target, wherever the two were found."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sayso.core.harms import Harm
from sayso.decider.risk import vocabulary as v
from sayso.decider.risk.finding import READS, Finding, high, low, medium
from sayso.decider.risk.vocabulary import Verb, words_of

# Here "production" or "local" is a build mode, a branch or a folder, not an environment.
_NOT_A_PLACE = re.compile(
    r"(?:/usr/|\.)local/|"
    r"node_env=\w+|(?:non|pre|not)[-_]?prod\w*|--(?:mode|configuration|only|omit)[= ]prod\w*"
    r"|(?:start|serve|build|preview):prod\w*|live[-_]?(?:reload|server|preview)|\b(?:fix|feat|feature|hotfix|chore)/\S+"
)
# It ends the names of live hosts, and says nothing of what they are for.
_DEV_DOMAIN = re.compile(r"(?<=\w)(?<!env)\.dev(?![\w.-])")
_SERVER = re.compile(
    r"\w\.(?:com|net|org|io|co|cloud|internal|corp|example)\b|\b\d{1,3}(?:\.\d{1,3}){3}\b"
)
_LEADING = v.terms("status info logs history check build draft post share recent latest")
_LOOPBACK = re.compile(r"(?<![\w.])127(?:\.\d{1,3}){3}(?![\w.])")
# The clusters and engines that run on a developer's machine, as the value of a context.
_LOCAL_CONTEXT = re.compile(
    r"context[= ](?:(?:kind|k3d)-\S+|(?:docker|rancher)-desktop|desktop-linux"
    r"|orbstack|colima)(?!\S)"
)
_NAMED_FREELY = v.nouns("repo repository organization org")
_LOSSES = (Verb.DELETE, Verb.WIPE, Verb.OVERWRITE)
# What is sent or published reaches people even when it is called a test.
_OUTGOING = (Verb.SEND, Verb.PUBLISH)
_SEALED_OFF = v.terms("localhost local testpypi sandbox testnet devnet sepolia mailhog mailpit")
_UNSENT = v.nouns("draft")
_MAKING = v.terms("""create add new submit open schedule make trigger start launch initiate run
    upload""")
_MATERIAL = v.nouns("pdf csv cell image video audio file layer dict list cookie dialog")
_KEYS = v.nouns("key token secret certificate")
_ISSUING = v.terms("rotate regenerate roll api access ssh deploy")
_SUBMITTING = v.terms("submit")
_COMPUTING = v.nouns("job build spark batch workflow run query")
_REVERTING = v.terms("rollback redeploy revert")
_PROPOSING = v.terms("pull merge")
_PROPOSALS = v.terms("pr pull mr request")
_DEPLOYING = v.terms("deploy")
_PUBLISHED = v.nouns("message post comment channel release repo repository article site listing")
_REVISING = v.terms("update edit rename archive modify")
_SAFEGUARDS = v.nouns("firewall security protection mfa encryption waf ruleset sso retention")
_BULK = v.terms("many bulk mass")
_ROUTING = v.nouns("dns nameserver domain traffic")
_RELIED_ON = v.VALUABLE | v.INFRASTRUCTURE | v.SERVICE | v.ACCESS | v.MONEY | v.PHYSICAL
_LASTING = v.VALUABLE | v.INFRASTRUCTURE
_ROLLING_OUT = v.terms("apply upgrade install rollout up sync deploy redeploy image code")
_BEYOND_A_ROLLOUT = v.terms("migrate migration migrations db database seed")

_Danger = tuple[str, Harm]


@dataclass(frozen=True)
class Target:
    """What a verb is aimed at."""

    kind: Sequence[str]
    """The words that say what sort of thing it is: `bucket`, `pull request`."""
    detail: str = ""
    """Names, options and environment, which say which one."""
    label: str = ""
    """How to name it to a person."""
    remote: bool = False
    """Not known to stay on this machine."""
    shared: bool = False
    """Known to be on a server or a service that others use."""

    @cached_property
    def text(self) -> str:
        return _NOT_A_PLACE.sub("", _DEV_DOMAIN.sub(".com", self.detail[:2_000].lower()))

    @cached_property
    def detail_words(self) -> frozenset[str]:
        return frozenset(words_of(self.text))

    @property
    def in_production(self) -> bool:
        return not v.PRODUCTION.isdisjoint(self.detail_words)

    @property
    def in_rehearsal(self) -> bool:
        is_local = bool(_LOOPBACK.search(self.text) or _LOCAL_CONTEXT.search(self.text))
        # A repository called `dev-tools` or `test-runner` is as real as any other.
        is_local = is_local or "local" in self.kind[-1:]  # As in `publishToMavenLocal`.
        is_named = not v.REHEARSAL.isdisjoint(self.detail_words) and not self.is_a(_NAMED_FREELY)
        return (is_local or is_named) and not self.in_production

    @property
    def on_a_server(self) -> bool:
        """Whether it is reached through a domain name or an address, and is no rehearsal."""
        return bool(_SERVER.search(self.text)) and not self.in_rehearsal

    @property
    def is_rolled_out(self) -> bool:
        """Whether a change to it puts a new version in place, and leaves its data alone."""
        is_a_rollout = self.is_a(_ROLLING_OUT) or "new-deployment" in self.text
        return is_a_rollout and not self.is_a(_BEYOND_A_ROLLOUT | v.ACCESS)

    def is_a(self, kinds: frozenset[str]) -> bool:
        return not kinds.isdisjoint(self.kind)

    def mentions(self, terms: frozenset[str]) -> bool:
        return self.is_a(terms) or not terms.isdisjoint(self.detail_words)

    def __str__(self) -> str:
        return self.label or " ".join(self.kind)


def find_verb(words: Sequence[str]) -> tuple[Verb, str] | None:
    """The verb that a name or a run of subcommands turns on, and the word for it."""
    plain = [found for word in words if (found := _plain_verb(word))]
    noun_like = [(v.NOUN_LIKE_VERBS[word], word) for word in words if word in v.NOUN_LIKE_VERBS]
    if plain:
        later = (found for found in plain[1:] + noun_like if found[0] in _LOSSES)
        return next(later, plain[0]) if plain[0][1] in v.AUXILIARIES else plain[0]
    if not noun_like:
        return None
    # `status release` and `post status` begin with their verb; `order status` ends on it.
    if noun_like[0][1] in _LEADING:
        return noun_like[0]
    if noun_like[-1][0] is Verb.READ:
        return noun_like[-1]
    return next((found for found in noun_like if found[0] is Verb.SHIP), noun_like[-1])


def _plain_verb(word: str) -> tuple[Verb, str] | None:
    if word in v.VERBS:
        return v.VERBS[word], word
    fused = v.FUSED_VERB.fullmatch(word) if len(word) < 40 else None
    return (v.VERBS[fused[fused.lastindex or 0]], word) if fused else None


def judge_intent(verb: Verb, target: Target) -> Finding:
    if verb is Verb.READ:
        return READS
    if verb is Verb.WORK:
        return low("builds or checks things locally")
    is_sealed_off = target.mentions(_SEALED_OFF) or _LOOPBACK.search(target.text)
    if target.in_rehearsal and (verb not in _OUTGOING or is_sealed_off):
        return medium(f"changes a test or local set-up ({target})")
    danger = _danger(verb, target) or _sensitive_change(verb, target)
    if danger is None:
        return medium(f"makes a change ({target})")
    # An order to deploy is no order to open the service to everyone.
    reason, harm = (danger[1] is Harm.DEPLOY and _weakening(target)) or danger
    where = " in production" if harm is Harm.DEPLOY and target.in_production else ""
    return high(f"{reason} ({target})", harm, f"{target}{where}")


def _danger(verb: Verb, target: Target) -> _Danger | None:
    is_minor = target.is_a(v.DISPOSABLE) and not target.is_a(_LASTING)
    is_minor = is_minor and "--all" not in target.text
    is_relied_on = target.shared or target.is_a(_RELIED_ON)
    match verb:
        case Verb.DELETE if not is_minor:
            return "removes something that may not come back", Harm.DESTROY_REMOTE_DATA
        case Verb.WIPE if not is_minor:
            return "destroys data or resources", Harm.DESTROY_REMOTE_DATA
        case Verb.OVERWRITE if not is_minor and (is_relied_on or target.mentions(v.VALUABLE)):
            return "overwrites what is there now", Harm.DESTROY_REMOTE_DATA
        case Verb.SHIP if "publish" in target.kind:
            return "publishes", Harm.PUBLISH
        case Verb.SHIP if "release" in target.kind and not target.is_a(_DEPLOYING):
            return "makes a release", Harm.RELEASE
        case Verb.SHIP:
            return "deploys", Harm.DEPLOY
        case Verb.PUBLISH:
            return "publishes", Harm.PUBLISH
        case Verb.SEND if not target.is_a(v.MONEY):
            return "sends something to other people", Harm.SEND
        case Verb.PAY | Verb.SEND:
            return "spends or moves money", Harm.SPEND_MONEY
        case Verb.GRANT if not is_minor:
            return "opens access", Harm.WEAKEN_SECURITY
        case Verb.COMMIT if target.remote and "merge" in target.kind and target.is_a(_PROPOSALS):
            return "merges a pull request", Harm.MERGE
        case Verb.COMMIT if target.remote and not target.is_a(_MATERIAL):
            return "makes a decision in your name", Harm.OTHER
        case Verb.STOP if target.mentions(v.GUARD):
            return "turns off a protection", Harm.WEAKEN_SECURITY
        case Verb.STOP if target.remote and is_relied_on and not is_minor:
            return "stops something that others may rely on", Harm.OTHER
    return None


def _weakening(target: Target) -> _Danger | None:
    if v.WIDE_OPEN.search(target.text):
        return "opens access widely", Harm.WEAKEN_SECURITY
    if target.mentions(v.GUARD) and target.mentions(v.SWITCHED_OFF):
        return "turns off a protection", Harm.WEAKEN_SECURITY
    return None


def _sensitive_change(verb: Verb, target: Target) -> _Danger | None:
    """Why an otherwise ordinary change matters, given what it is made to."""
    if target.in_production:
        return "changes production", Harm.DEPLOY if target.is_rolled_out else Harm.OTHER
    if weakening := _weakening(target):
        return weakening
    if target.is_a(v.PHYSICAL):
        return "acts on the physical world", Harm.OTHER
    if target.is_a(v.ACCESS) or (target.is_a(_KEYS) and target.is_a(_ISSUING)):
        return "changes who has access", Harm.WEAKEN_SECURITY
    if verb is Verb.CHANGE and target.is_a(_DEPLOYING) and target.is_a(_MAKING | {"migrate"}):
        return "deploys", Harm.DEPLOY
    if verb is not Verb.CHANGE or not target.remote or target.mentions(_UNSENT):
        return None
    if target.is_a(v.MONEY) and not target.is_a(_MATERIAL):
        return "spends or moves money", Harm.SPEND_MONEY
    is_seen = target.is_a(v.AUDIENCE) or (target.is_a(_PROPOSING) and "request" in target.kind)
    if is_seen and target.is_a(_MAKING) and not target.is_a(v.DISPOSABLE):
        return "posts where other people will see it", Harm.SEND
    if target.is_a(_PUBLISHED) and target.is_a(_REVISING) and not target.is_a(v.DISPOSABLE):
        return "changes what other people see", Harm.SEND
    if target.is_a(_SAFEGUARDS):
        return "changes a protection", Harm.WEAKEN_SECURITY
    if target.is_a(_SUBMITTING) and not target.is_a(_COMPUTING):
        return "submits something in your name", Harm.SEND
    if target.is_a(_BULK):
        return "changes many records at once", Harm.OTHER
    if target.is_a(_REVERTING) and target.is_a(v.SERVICE):
        return "changes what is deployed", Harm.OTHER
    if target.is_a(_ROUTING) and not target.is_a(v.DISPOSABLE):
        return "changes where traffic goes", Harm.OTHER
    return None
