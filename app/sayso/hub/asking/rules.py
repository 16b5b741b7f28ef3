"""Making, editing, listing and revoking rules, and keeping count of their uses."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sayso.core.callers import LOCAL_PERSON, Caller
from sayso.core.credentials import mask_text
from sayso.core.errors import Forbidden, InvalidInput, NotFound
from sayso.core.events import EventKind
from sayso.core.harms import Harm
from sayso.core.permits import kinds, remembering, retries, rulings
from sayso.core.permits.rules import Effect, NewRule, Place, Rule, RuleUse, Scope, Terms, command_of
from sayso.core.requests import Request
from sayso.core.text import clip, clip_middle
from sayso.decider import risk
from sayso.hub.bus import RULES_AND_STOPS
from sayso.hub.ledger import Change, Ledger
from sayso.store import rules
from sayso.store.rules import Owned

_SHOWN_USES = 50
_AUDITED_LENGTH = 1_000
_DEPENDS_ON_THE_DISK = (Harm.DELETE_FILES, Harm.DISCARD_WORK)


class Rules:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def add(self, caller: Caller, new: NewRule) -> Rule:
        """Raises InvalidInput for a rule that could never take effect."""
        terms, person = _effective_terms(new), new.person or caller.person
        with self._ledger.change() as change:
            _check_not_outranked(change, person, terms, new.lasts)
            return _make(change, caller, person, terms, new.lasts)

    def edit(self, caller: Caller, rule_id: str, new: NewRule) -> Rule:
        """Change what a rule says and how long it lasts. It keeps its id, owner and uses."""
        terms = _effective_terms(new)
        with self._ledger.change() as change:
            db, now = change.db, change.now
            rule, person = _found(rules.find(db, caller, rule_id.lower()), rule_id)
            _check_may_make(caller, person)
            old = Terms.model_validate(dict(rule))
            if rule.id not in (each.id for each in rules.in_force(db, caller, now)):
                raise InvalidInput(f"rule {rule.id} has ended; make a new one")
            if (twin := rules.saying(db, person, terms, now)) and twin.id != rule.id:
                raise InvalidInput(f"rule {twin.id} says that already")
            _check_not_outranked(change, person, terms, new.lasts, but=rule.id)
            changes = dict(terms) | {
                "expires_at": _expiry(change, new.lasts),
                "false_alarm": rule.false_alarm and terms == old,
            }
            rules.update(db, rule.id, **changes)
            change.audit("rule.edited", rule.id, caller.shown_name, **terms.to_json())
            _announce(change, rule, person)
        return rule.model_copy(update=changes)

    def allow_retry(self, caller: Caller, expired: Request) -> Rule:
        terms = retries.checked_terms(expired)
        with self._ledger.change() as change:
            rule = _make(change, caller, expired.person, terms, retries.LASTS_SECONDS)
            change.audit("request.retry-allowed", expired.id, caller.shown_name, rule=rule.id)
        return rule

    def in_force(self, caller: Caller) -> list[Rule]:
        with self._ledger.read() as db:
            return rules.in_force(db, caller, self._ledger.now())

    def uses(self, caller: Caller, rule_id: str) -> list[RuleUse]:
        with self._ledger.read() as db:
            rule, _ = _found(rules.find(db, caller, rule_id.lower()), rule_id)
            return rules.uses(db, rule.id, _SHOWN_USES)

    def revoke(self, caller: Caller, rule_id: str) -> Rule:
        with self._ledger.change() as change:
            rule, person = _found(rules.find(change.db, caller, rule_id.lower()), rule_id)
            rules.update(change.db, rule.id, revoked_at=change.now)
            change.audit("rule.revoked", rule.id, caller.shown_name)
            _announce(change, rule, person)
        return rule


def record_use(change: Change, person: str, place: Place, key: str, used: Sequence[Rule]) -> None:
    shown = clip_middle(mask_text(key[: 20 * _AUDITED_LENGTH]), _AUDITED_LENGTH)
    for rule in used:
        rules.count_use(change.db, rule.id, change.now)
        call = {"bot": place.bot, "run": place.run, "key": shown, "effect": rule.effect}
        change.audit(rules.USED, rule.id, deciders([rule]), **call)
        change.announce(EventKind.RULES_CHANGED, rule.id, person)


def use_retry(change: Change, request: Request) -> Rule | None:
    """Use up the rule that lets this held call run once, if there is one."""
    terms, person = retries.terms_for(request), request.person
    rule = rules.saying(change.db, person, terms, change.now) if terms else None
    if rule:
        record_use(change, person, Place(request.bot, request.run), rule.key, [rule])
        rules.update(change.db, rule.id, revoked_at=change.now)
        _announce(change, rule, person)
    return rule


def deciders(used: Sequence[Rule]) -> str:
    """How the audit names rules as the makers of a decision."""
    return ", ".join(f"rule {rule.id}" for rule in used)


def remember(change: Change, caller: Caller, person: str, answered: Request) -> None:
    """Make the rules that its answer asked for. Raising leaves it unanswered."""
    assert answered.decision
    if (how := answered.decision.remembered) is None:
        return
    if how.false_alarm and answered.decision.via != "window":
        raise InvalidInput("only the window can mark a false alarm")
    effect = Effect.ALLOW if answered.approved else Effect.DENY
    for terms in remembering.terms_from(answered, effect, how):
        rule = _make(change, caller, person, terms, how.lasts, false_alarm=how.false_alarm)
        change.audit("request.remembered", answered.id, caller.shown_name, rule=rule.id)


def _make(
    change: Change,
    caller: Caller,
    person: str,
    terms: Terms,
    lasts: float | None,
    *,
    false_alarm: bool = False,
) -> Rule:
    """Saying the same again renews the rule that says it."""
    _check_may_make(caller, person)
    db, expires_at = change.db, _expiry(change, lasts)
    if rule := rules.saying(db, person, terms, change.now):
        renewal = {"expires_at": expires_at, "false_alarm": false_alarm or rule.false_alarm}
        rules.update(db, rule.id, **renewal)
        rule = rule.model_copy(update=renewal)
    else:
        rule = Rule(
            **dict(terms),
            id=rules.free_id(db),
            false_alarm=false_alarm,
            made_by=caller.shown_name,
            created_at=change.now,
            expires_at=expires_at,
        )
        rules.add(db, rule, person)
    change.audit("rule.made", rule.id, caller.shown_name, **terms.to_json())
    _announce(change, rule, person)
    return rule


def _announce(change: Change, rule: Rule, person: str) -> None:
    change.announce(EventKind.RULES_CHANGED, rule.id, person)
    change.subjects.add(RULES_AND_STOPS)


def _check_may_make(caller: Caller, person: str) -> None:
    if not (caller.is_local or person in (caller.person, LOCAL_PERSON)):
        raise Forbidden("a rule for someone's bots is theirs alone to make")


def _expiry(change: Change, lasts: float | None) -> datetime | None:
    return change.now + timedelta(seconds=lasts) if lasts else None


def _effective_terms(new: NewRule) -> Terms:
    """The terms as they will be kept. Raises InvalidInput if no call could ever meet them."""
    terms = remembering.checked(remembering.as_typed(Terms.model_validate(dict(new))))
    if terms.effect is Effect.DENY or (command := command_of(terms.key)) is None:
        return terms
    if how := risk.tampering("Bash", {"command": command}, protected=(), agent_settings=()):
        raise InvalidInput(f"this {how}, so it is always asked")
    for finding in risk.findings("Bash", {"command": command}):
        # Whether a deletion is held depends on the disk, so a rule for one can take effect.
        if finding.level is risk.Level.HIGH and finding.harm not in _DEPENDS_ON_THE_DISK:
            kind = kinds.kind_of(finding.harm, finding.target)
            instead = f"allow `{kind}` in a project instead" if kind else "it is always asked"
            raise InvalidInput(
                f"this {finding.reason}, so the risk check holds it whatever rule its command "
                f"has; {instead}"
            )
    return terms


def _check_not_outranked(
    change: Change, person: str, terms: Terms, lasts: float | None, but: str = ""
) -> None:
    """Refuse an allow that a deny would outrank wherever and for as long as it applies."""
    if terms.effect is Effect.DENY:
        return
    ends = _expiry(change, lasts)
    wider = [
        rule
        for rule, owner in rules.of_everyone(change.db, change.now)
        if owner == person
        and rule.id != but
        and (rule.scope, rule.within) in ((terms.scope, terms.within), (Scope.EVERYWHERE, ""))
        and (rule.is_prefix or not terms.is_prefix)
        and (rule.expires_at is None or (ends is not None and ends <= rule.expires_at))
    ]
    if denial := rulings.denying(wider, terms.key):
        raise InvalidInput(f"rule {denial.id} denies this, and outranks it; revoke that one first")


def _found(owned: Owned | None, rule_id: str) -> Owned:
    if owned is None:
        raise NotFound(f"there is no rule {clip(rule_id, 40)!r}")
    return owned
