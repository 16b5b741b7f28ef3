"""Commands for the person's rules, and for the actions that bots have queued."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sayso.cli.output import AsJson, say, say_json

if TYPE_CHECKING:
    from sayso.core.permits.rules import Rule

commands = typer.Typer()
rules = typer.Typer(help="List, make, edit and revoke remembered rules.")
commands.add_typer(rules, name="rules")

RuleId = Annotated[str, typer.Argument(metavar="ID", help="The rule's id, as listed.")]


@rules.callback(invoke_without_command=True)
def list_rules(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand:
        return
    from sayso.client.approver.rules import RulesClient
    from sayso.client.person import as_person

    found = as_person(lambda approver: RulesClient(approver.hub).rules())
    if as_json:
        say_json([rule.to_json() for rule in found])
    else:
        say("\n".join(map(_line, found)) or "No rules yet. Answer with “always” to make one.")


@rules.command()
def add(
    effect: Annotated[Literal["allow", "deny"], typer.Argument(help="What the rule does.")],
    key: Annotated[
        str, typer.Argument(help="Such as 'shell:npm test', 'kind:push main' or label:bugs.")
    ],
    prefix: Annotated[bool, typer.Option("--prefix", help="Cover commands that begin so.")] = False,
    project: Annotated[Path | None, typer.Option(help="Only in this folder's project.")] = None,
    bot: Annotated[str | None, typer.Option(help="Only for this bot.")] = None,
    run: Annotated[str | None, typer.Option(help="Only in this run.")] = None,
    lasts: Annotated[str | None, typer.Option("--for", help="How long, such as 8h.")] = None,
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="For the bots whose tokens have this name.")
    ] = None,
) -> None:
    """Make a rule. It holds everywhere, unless you name a project, bot or run."""
    from sayso.client.approver.rules import RulesClient
    from sayso.client.person import as_person
    from sayso.core.callers import LOCAL_PERSON
    from sayso.core.permits.rules import NewRule
    from sayso.core.values import parse

    # With no keyring the person's token has a name, but their agents still use the local one.
    person = person or (None if os.environ.get("SAYSO_URL") else LOCAL_PERSON)
    terms = {"effect": effect, "key": key, "is_prefix": prefix, "lasts": lasts, "person": person}
    new = parse(NewRule, terms | _scope(project, bot, run))
    say(_line(as_person(lambda approver: RulesClient(approver.hub).add(new))))


@rules.command()
def edit(
    rule_id: RuleId,
    key: Annotated[str | None, typer.Option(help="What it covers.")] = None,
    prefix: Annotated[
        bool | None, typer.Option("--prefix/--exact", help="How a command must match.")
    ] = None,
    project: Annotated[Path | None, typer.Option(help="Only in this folder's project.")] = None,
    bot: Annotated[str | None, typer.Option(help="Only for this bot.")] = None,
    run: Annotated[str | None, typer.Option(help="Only in this run.")] = None,
    lasts: Annotated[
        str | None, typer.Option("--for", help="How long from now, such as 8h.")
    ] = None,
) -> None:
    """Change a rule. What you leave out stays as it is."""
    from datetime import UTC, datetime

    from sayso.client.approver.rules import RulesClient
    from sayso.client.person import as_person
    from sayso.core.errors import NotFound
    from sayso.core.permits.rules import NewRule, Terms
    from sayso.core.values import parse

    in_force = as_person(lambda approver: RulesClient(approver.hub).rules())
    rule = next((rule for rule in in_force if rule.id == rule_id.lower()), None)
    if rule is None:
        raise NotFound(f"no rule {rule_id[:40]!r} is in force")
    kept = rule.model_dump(include=set(Terms.model_fields))
    if rule.expires_at:
        kept["lasts"] = max((rule.expires_at - datetime.now(UTC)).total_seconds(), 1)
    given = {"key": key, "is_prefix": prefix, "lasts": lasts}
    changes = {name: value for name, value in given.items() if value is not None}
    new = parse(NewRule, kept | changes | _scope(project, bot, run))
    say(_line(as_person(lambda approver: RulesClient(approver.hub).edit(rule.id, new))))


@rules.command()
def uses(rule_id: RuleId) -> None:
    """List the last calls that a rule decided."""
    from sayso.client.approver.rules import RulesClient
    from sayso.client.person import as_person
    from sayso.core.text import one_line

    found = as_person(lambda approver: RulesClient(approver.hub).uses(rule_id))
    lines = (
        f"{u.at.astimezone():%d %b %H:%M}  {one_line(u.bot)}  {one_line(u.key)}" for u in found
    )
    say("\n".join(lines) or "It has decided no call yet.")


@rules.command()
def revoke(rule_id: RuleId) -> None:
    """Revoke a rule, so that its calls are asked again."""
    from sayso.client.approver.rules import RulesClient
    from sayso.client.person import as_person

    say(f"Revoked {_line(as_person(lambda approver: RulesClient(approver.hub).revoke(rule_id)))}")


@commands.command()
def actions(as_json: AsJson = False) -> None:
    """List the actions that bots have queued, and how the last day's ended."""
    from sayso.client.approver.rules import RulesClient
    from sayso.client.person import as_person
    from sayso.core.text import one_line

    found = as_person(lambda approver: RulesClient(approver.hub).actions())
    if as_json:
        say_json([action.to_json() for action in found])
        return
    for action in found:
        what = f"{one_line(action.bot, 40)}  {one_line(action.description)}"
        by = f"  (decided by {one_line(action.decided_by)})" if action.decided_by else ""
        say(f"{action.request or '':<5} {action.status:<15} {what}{by}")
    if not found:
        say("No bot has queued an action in the last day.")


def _scope(project: Path | None, bot: str | None, run: str | None) -> dict[str, str]:
    """The `scope` and `within` that the options name; nothing if they name none."""
    from sayso.core.errors import InvalidInput
    from sayso.system.paths import project_of

    folder = project and project.expanduser().resolve()
    named = {"project": folder and str(project_of(folder)), "bot": bot, "run": run}
    scopes = [{"scope": scope, "within": name} for scope, name in named.items() if name]
    if len(scopes) > 1:
        raise InvalidInput("give at most one of --project, --bot and --run")
    return scopes[0] if scopes else {}


def _line(rule: "Rule") -> str:
    from sayso.core.permits.kinds import KIND
    from sayso.core.text import one_line, plural

    facts = [one_line(rule.where), plural(rule.uses, "use")]
    if rule.expires_at:
        facts.append(f"until {rule.expires_at.astimezone():%d %b %H:%M}")
    if rule.false_alarm:
        facts.append("skips the risk check")
    what = rule.subject if rule.key.startswith(KIND) else rule.what
    return f"{rule.id}  {rule.effect:<5}  {one_line(what)}  ({', '.join(facts)})"
