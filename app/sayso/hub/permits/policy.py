"""Whether a coding agent's call may run unasked.

The text says what it does. The disk, git and the conversation say whether that matters:

- What loses nothing passes.
- What loses only recent work, or overwrites a project's file, passes once it is copied.
- What loses older work, or reaches other people, is held unless the person ordered it.
- What no order covers, and what needs a copy that cannot be made, is always held.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sayso import look
from sayso.core.actions import Risk, ToolCall
from sayso.core.activity import ActivityKind, Passing
from sayso.core.bots.steps import gist_of
from sayso.core.copies import CallSource, CannotKeep, Copy, Losses
from sayso.core.credentials import mask_text
from sayso.core.permits import rulings
from sayso.core.permits.kinds import kind_of
from sayso.core.permits.rules import Rule
from sayso.core.previews import Preview
from sayso.core.text import one_line
from sayso.decider import risk
from sayso.decider.orders import order_for
from sayso.decider.risk import Finding, Level
from sayso.decider.risk.actions import Action
from sayso.hub.copies import Copies
from sayso.hub.runs.context import HookContext
from sayso.look import Look, Worth
from sayso.system.settings_file import SettingsFile

# An agent waits for a copy that lets its call pass, and the gate waits for 20 s.
MAX_UNASKED_COPY_SECONDS = 10.0
MAX_ALLOWED_COPY_SECONDS = 60.0
_MAX_NAMED_FILES = 10

_TEXT_ALONE = "Only its text was judged: {}."


@dataclass(frozen=True)
class Ruling:
    risk: Risk
    preview: Preview | None = None
    passing: Passing | None = None
    """Why it may run, if the check let it."""
    losses: Losses = field(default_factory=Losses)
    rules: tuple[Rule, ...] = ()
    """Those that let it pass."""

    def without_copy(self, why: str) -> "Ruling":
        """As it is shown when no copy can be kept."""
        changes = {"copy_status": "cannot-keep", "remark": one_line(why, 500)}
        return replace(self, preview=self.preview and self.preview.model_copy(update=changes))


@dataclass(frozen=True)
class Case:
    """A call, and all that is known of it before the look."""

    context: HookContext
    call: ToolCall
    text: Risk
    """The verdict on its text, of whichever backend."""
    rules: Sequence[Rule] = ()
    false_alarm: Rule | None = None


@dataclass(frozen=True)
class _Weighing:
    seen: Look
    grave: list[look.Step]
    risk: Risk
    passing: Passing
    rules: tuple[Rule, ...]


@dataclass(frozen=True)
class Policy:
    """Every method blocks on the disk."""

    copies: Copies
    settings: SettingsFile
    tampering: Callable[[ToolCall, str, Sequence[Action]], Risk | None]

    def decide(self, case: Case) -> Ruling:
        """Rule on a call that would otherwise run. If it passes, its copy has been made."""
        weighed = self._weigh(case)
        if weighed.risk.held:
            return self._shown(case, weighed)
        passing, needs_copy = weighed.passing, weighed.seen.worth > Worth.SLIGHT
        try:
            copy = self._keep(case, weighed.seen.losses(), MAX_UNASKED_COPY_SECONDS)
        except CannotKeep as error:
            if needs_copy:
                return self._shown(case, _for_want_of_copy(weighed)).without_copy(str(error))
            copy = None
        if copy:
            kind = ActivityKind.COPIED if passing.kind is ActivityKind.PASSED else passing.kind
            reason = copy.summary if kind is ActivityKind.COPIED else passing.reason
            passing = Passing(kind=kind, reason=reason, copy_id=copy.id)
        return Ruling(weighed.risk, passing=passing, rules=weighed.rules)

    def prepare(self, case: Case) -> Preview | None:
        """What to show of a call that may be allowed with no word to Sayso. Its copy is made."""
        return self._with_copy(case, self._shown(case, self._weigh(case))).preview

    def confirm(self, case: Case, shown: Preview | None) -> Ruling | None:
        """After a yes, make the copy. Returns the new ruling if the yes does not cover it."""
        ruling = self._shown(case, self._weigh(case))
        has_turned_grave = ruling.risk.level == "high" and case.text.level != "high"
        if not has_turned_grave and not look.shows_more(ruling.preview, shown):
            ruling = self._with_copy(case, ruling)
        return ruling if has_turned_grave or look.shows_more(ruling.preview, shown) else None

    def _with_copy(self, case: Case, ruling: Ruling) -> Ruling:
        """Make the copy that a ruling calls for, or say in its preview why there is none."""
        try:
            if copy := self._keep(case, ruling.losses, MAX_ALLOWED_COPY_SECONDS):
                self.copies.list_in_activity(copy)
        except CannotKeep as error:
            is_promised = ruling.preview and ruling.preview.copy_status == "will-keep"
            return ruling.without_copy(str(error)) if is_promised else ruling
        return ruling

    def _keep(self, case: Case, losses: Losses, seconds: float) -> Copy | None:
        context, call = case.context, case.call
        if not losses:
            return None
        source = CallSource(context.project, context.bot, context.run, _in_one_line(call))
        return self.copies.keep(losses, source, seconds)

    def _weigh(self, case: Case) -> _Weighing:
        seen, text = _look(case), case.text
        if scripted := seen.actions_in_scripts():
            text = self.tampering(case.call, case.context.folder, scripted) or text
        high = [step for step in seen.steps if step.finding.level is Level.HIGH]
        has_own_grounds = text.tampers or (text.level == "high" and not _is_explained(case, seen))
        if high and text.level != "high" and _is_high_by_text(case.call):
            high = [step for step in high if step.is_from_disk]  # The backend has let the rest go.
        grave, orders, rules = [], [], []
        for step in high:
            if case.false_alarm and not step.depends_on_state:
                rules.append(case.false_alarm)
            elif step.stake and not step.stake.is_complete:
                grave.append(step)
            elif order := self._order_for(case.context, seen, step):
                orders.append(order)
            elif allowing := rulings.allowing_kinds(case.rules, [_kind(step.finding)]):
                rules += allowing
            else:
                grave.append(step)
        if has_own_grounds and case.false_alarm and not text.tampers:
            has_own_grounds, rules = False, [*rules, case.false_alarm]
        if text.tampers or (has_own_grounds and not grave):
            verdict = text
        elif grave:
            verdict = _held(grave, may_have_rules=not has_own_grounds)
        else:
            verdict = _passed(text, seen)
        used = tuple({rule.id: rule for rule in rules}.values())
        return _Weighing(seen, grave, verdict, _passing(verdict, orders, used), used)

    def _order_for(self, context: HookContext, seen: Look, step: look.Step) -> str | None:
        """The person's words for the action itself, for each file of it, or for its script."""
        finding = step.finding
        if not (
            finding.harm.can_be_ordered and self.settings.current.decision_model.trust_my_orders
        ):
            return None

        def words_for(each: Finding) -> str | None:
            return order_for(each, context.record.dialogue, context.branch)

        if order := words_for(finding):
            return order
        if finding.harm not in look.LOCAL_HARMS:
            return next(filter(None, map(words_for, seen.findings_of_callers(step))), None)
        named = seen.findings_by_file(step)
        orders = [words_for(each) for each in named] if len(named) <= _MAX_NAMED_FILES else []
        return orders[0] if orders and all(orders) else None

    def _shown(self, case: Case, weighed: _Weighing) -> Ruling:
        seen, verdict = weighed.seen, weighed.risk
        is_apart = verdict.level == "high" and not weighed.grave
        preview = look.preview_of(seen, weighed.grave, verdict.reason if is_apart else None)
        losses = seen.losses()
        if preview and (remark := _remark(case.context, seen, weighed.grave)):
            preview = preview.model_copy(update={"remark": remark})
        if not preview or seen.worth <= Worth.SLIGHT:
            return Ruling(verdict, preview, losses=losses)
        promised = preview.model_copy(update={"copy_status": "will-keep"})
        ruling = Ruling(verdict, promised, losses=losses)
        obstacle = self.copies.obstacle(losses)
        return ruling.without_copy(obstacle) if obstacle else ruling


def preview_by_text(call: ToolCall) -> Preview | None:
    """What to show of a call from a bot with no hooks, if the disk or git would have had a say."""
    seen = look.read_only_text(call.tool, call.input)
    grave = [step for step in seen.steps if step.finding.level is Level.HIGH]
    preview = look.preview_of(seen, grave) if any(each.depends_on_state for each in grave) else None
    remark = _TEXT_ALONE.format("Sayso looks at the disk only for coding agents")
    return preview and preview.model_copy(update={"remark": remark})


def _why_not_look(context: HookContext) -> str | None:
    if context.origin.machine is not None:
        return "it runs on another machine"
    if not context.caller.is_local:
        return "a hub looks at its disk only for its own machine's agents"
    if not (os.path.isabs(context.folder) and os.path.isdir(context.folder)):
        return "its folder is not on this machine"
    return None


def workplace_of(context: HookContext) -> look.Workplace | None:
    """Where the call is made, if the hub may look there."""
    if _why_not_look(context):
        return None
    return look.Workplace(Path(context.folder), Path(context.project), context.record.began_at)


def _look(case: Case) -> Look:
    context, call = case.context, case.call
    if workplace := workplace_of(context):
        return look.look_at(call.tool, call.input, workplace)
    # With no remote to go by, the project's folder is taken to bear its repository's name.
    checkout = risk.Checkout(context.branch, repositories=(context.project.replace("\\", "/"),))
    return look.read_only_text(call.tool, call.input, checkout)


def _remark(context: HookContext, seen: Look, grave: Sequence[look.Step]) -> str | None:
    if why := _why_not_look(context):
        return _TEXT_ALONE.format(why)
    if not all(stake.is_complete for stake in seen.stakes):
        return "There was too much to count: more may be lost than is listed."
    if any(step.finding.harm in look.LOCAL_HARMS and not step.stake for step in grave):
        return _TEXT_ALONE.format("Sayso cannot see what it would remove")
    return None


def _is_high_by_text(call: ToolCall) -> bool:
    return risk.worst(risk.findings(call.tool, call.input)).level is Level.HIGH


def _is_explained(case: Case, seen: Look) -> bool:
    """Whether a hold on the text is one that the findings account for, and so may lift."""
    notable = [step for step in seen.steps if step.finding.level > Level.LOW]
    return _is_high_by_text(case.call) or bool(notable and all(step.stake for step in notable))


def _kind(finding: Finding) -> str | None:
    return kind_of(finding.harm, finding.target)


def _reason(finding: Finding) -> str:
    source = look.place_of(finding).source
    where = f" (in {source.name})" if source else ""
    return one_line(mask_text(finding.reason + where), 300) or "it may do lasting harm"


def _held(grave: Sequence[look.Step], *, may_have_rules: bool) -> Risk:
    kinds = dict.fromkeys(_kind(step.finding) for step in grave)
    return Risk(
        level="high",
        reason=_reason(risk.worst(step.finding for step in grave)),
        held=True,
        kinds=tuple(filter(None, kinds)) if may_have_rules and None not in kinds else (),
        depends_on_state=any(step.depends_on_state for step in grave),
    )


def _passed(text: Risk, seen: Look) -> Risk:
    if text.level != "high" and not any(step.is_from_disk for step in seen.steps):
        return text
    worst = risk.worst(step.finding for step in seen.steps)
    is_low = worst.level is Level.LOW and text.level == "low"
    return text if is_low else Risk(level="medium", reason=_reason(worst))


def _for_want_of_copy(weighed: _Weighing) -> _Weighing:
    grave = [step for step in weighed.seen.steps if step.stake and step.stake.worth > Worth.SLIGHT]
    reason = f"{_reason(grave[0].finding)}, and no copy can be kept"
    verdict = Risk(level="high", reason=reason, held=True, depends_on_state=True)
    return replace(weighed, grave=grave, risk=verdict)


def _passing(verdict: Risk, orders: Sequence[str], rules: Sequence[Rule]) -> Passing:
    if orders:
        return Passing(kind=ActivityKind.ORDERED, reason=orders[0])
    if rules:
        return Passing(kind=ActivityKind.RULE, reason=rules[0].sentence)
    return Passing(reason=verdict.reason or "")


def _in_one_line(call: ToolCall) -> str:
    match call.input:
        case {"file_path": str(path)} | {"path": str(path)}:
            return f"{call.tool} {path}"
        case {"patch": str()}:
            return call.tool
    return gist_of(call.input) or call.tool
