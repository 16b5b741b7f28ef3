"""What the words of an order refer to, and the words that carry no target."""

import re
from dataclasses import dataclass

from sayso.decider.risk import Finding
from sayso.decider.risk.actions import Invocation, ToolUse
from sayso.decider.risk.vocabulary import nouns, terms, words_of

FILLERS = terms("""it this that these those them everything all both the a an my our your its new
    latest current up out now too again please pls as well to on in into with via using for of from
    straight directly right away asap then also first here there one yourself yes""")
WORK = nouns("""change commit code fix work update edit file branch doc result stuff version patch
    test repo repository origin remote github gitlab hotfix bump""")
END_OF_OBJECT = re.compile(
    r"\b(?:when|once|if|after|so|to (?:see|check|test)|because|since|saying|about"
    r"|for (?:me|us|real)|that (?=\w+ \w+))\b.*"
)


@dataclass(frozen=True)
class Context:
    """What a clause's short words refer to."""

    branch: str | None
    message: str
    """All of the person's words that the clause stands in, in lower case."""
    reply: str
    """The agent's reply before them, in lower case."""


def words_of_call(finding: Finding) -> set[str]:
    """The words that name its program and its subject. Those of a message's text are left out."""
    match finding.action:
        case Invocation() as run:
            names = [run.program, *run.args[:40], run.place.folder, run.place.hints]
        case ToolUse() as use:
            names = [use.name, *use.arguments.values()]
        case _:
            names = []
    return {
        *words_of(finding.target),
        *(word for name in names if name.count(" ") < 2 for word in words_of(name)),
    }
