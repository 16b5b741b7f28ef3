"""A request and its states: open, then answered, expired or withdrawn."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from sayso.core.actions import Action, Risk
from sayso.core.callers import LOCAL_PERSON
from sayso.core.errors import InvalidInput
from sayso.core.evidence import Evidence
from sayso.core.kinds import Kind
from sayso.core.permits.rules import Permission, Place, Remember, Tier
from sayso.core.previews import Preview
from sayso.core.questions import APPROVE, HELP, Answers, Question, QuestionType, check_ids
from sayso.core.values import Flag, Line, Name, Seconds, Text, Value, digest_of

DEFAULT_TIMEOUT = 600.0
MAX_QUESTIONS = 50
MAX_OPEN_PER_BOT = 1_000

Via = Literal["window", "notification", "terminal", "api", "reply", "ntfy", "telegram"]


class Status(StrEnum):
    OPEN = "open"
    ANSWERED = "answered"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"


class Content(Value):
    """Everything that the person is shown, and so everything that the digest covers."""

    bot: Name
    title: Line
    review: Text | None = None
    questions: Annotated[tuple[Question, ...], Field(min_length=1, max_length=MAX_QUESTIONS)] = (
        APPROVE,
    )
    evidence: Evidence = Evidence()
    action: Action | None = None
    risk: Risk | None = None
    preview: Preview | None = None
    permission: Permission | None = None
    leaves_sandbox: Flag = False  # The call asks to run outside the agent's sandbox.
    project: Text | None = None
    machine: Name | None = None
    team: Name | None = None  # Its maintainers may answer too,
    to_team: Flag = False  # and with this they are notified as well.
    # The agent hides its own prompt while this waits, and shows it once this is withdrawn.
    hides_prompt: Flag = False

    @model_validator(mode="after")
    def _check_questions(self) -> Self:
        check_ids(self.questions)
        return self

    def content(self) -> dict[str, Any]:
        # Without defaults, a field added in a later release leaves stored digests true.
        return self.model_dump(
            mode="json", include=set(Content.model_fields), exclude_defaults=True
        )

    @property
    def is_high(self) -> bool:
        """Whether it must be looked at by itself: never remembered, never allowed in bulk."""
        claimed = self.permission is not None and self.permission.tier is Tier.HIGH
        return claimed or (self.risk is not None and self.risk.level == "high")

    @property
    def secret_ids(self) -> list[str]:
        return [question.id for question in self.questions if question.type is QuestionType.SECRET]


class Ask(Content):
    """What a bot sends to open a request."""

    run: Name | None = None
    key: Name | None = None
    timeout: Seconds = DEFAULT_TIMEOUT
    public_key: Name | None = None  # Secrets are sealed to it; only the asker can open them.

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {name: value for name, value in data.items() if value is not None}
        return data

    @model_validator(mode="after")
    def _check_public_key(self) -> Self:
        if self.secret_ids and not self.public_key:
            raise ValueError("a request for a secret needs a public_key to seal it to")
        return self

    @property
    def digest(self) -> str:
        return digest_of([self.content(), self.public_key])

    @property
    def kind(self) -> Kind:
        if self.secret_ids:
            return Kind.SECRET
        if len(self.questions) == 1:
            only = self.questions[0]
            for kind, standard in ((Kind.APPROVAL, APPROVE), (Kind.HELP, HELP)):
                same = only.id == standard.id and only.values == standard.values
                if same and not (only.multiple or only.other):
                    return kind
        return Kind.QUESTION


class Answer(Value):
    """What a person sends. With `declined`, they refuse the questions instead of answering."""

    digest: Name
    answers: dict[Name, list[Text]] = Field(default_factory=dict)
    declined: Flag = False
    note: Text = ""
    via: Via = "api"
    remember: Remember | None = None


class Decision(Value):
    """Who decided, when, through what, and what they told the bot."""

    by: str
    at: datetime
    via: str
    note: str = ""
    declined: bool = False
    positions: dict[str, int] = Field(default_factory=dict)
    sealed: dict[str, str] = Field(default_factory=dict)
    remembered: Remember | None = None


class Request(Content):
    """A request as the hub holds it."""

    id: str
    seq: int  # Of the event that opened it.
    kind: Kind
    digest: str
    status: Status
    person: str = LOCAL_PERSON  # For whom it was asked.
    notifies: bool = True  # False for a reader who may answer it, but is not to be alerted.
    run: str | None = None
    key: str | None = None
    public_key: str | None = None
    created_at: datetime
    expires_at: datetime
    ended_at: datetime | None = None
    answers: Answers = Field(default_factory=dict)
    decision: Decision | None = None
    remark: str | None = None  # Why it was withdrawn, or what overtook its answer.
    execution: str | None = None  # How the action that it allowed went, once that is known.

    @property
    def is_open(self) -> bool:
        return self.status is Status.OPEN

    @property
    def small_print(self) -> list[str]:
        """What a request that is answered with two buttons says beside them."""
        if self.kind not in (Kind.APPROVAL, Kind.HELP):
            return []
        only = self.questions[0]
        starts = [f"{option.shown}: {option.starts}" for option in only.options if option.starts]
        return [only.prompt, *starts] if only.prompt else starts

    @property
    def ownership(self) -> str:
        """Whose it is, in a few words, if it is a team's."""
        if not self.team:
            return ""
        return f"{self.person}, {'to' if self.to_team else 'in'} team {self.team}"

    @property
    def place(self) -> Place:
        return Place(self.bot, self.run, self.project)

    @property
    def approved(self) -> bool:
        """Whether the person answered, and not with a refusal."""
        if self.decision is None or self.decision.declined:
            return False
        refusals = {APPROVE.id: ["no"], HELP.id: ["cant"]}
        return all(self.answers.get(name) != refusal for name, refusal in refusals.items())

    @property
    def note(self) -> str:
        return self.decision.note if self.decision else ""

    @property
    def outcome(self) -> str:
        """How it stands, in a word or two."""
        if self.decision is None and "terminal" in (self.remark or ""):
            return "Ended in the terminal"
        if self.decision is None:
            return "Waiting" if self.is_open else self.status.capitalize()
        if self.remark and not self.approved:
            return "Terminal answered first"
        if self.execution:
            return self.execution.partition(":")[0]
        if self.kind is Kind.APPROVAL:
            return "Allowed" if self.approved else "Denied"
        if self.kind is Kind.HELP:
            return "Done" if self.approved else "Couldn't"
        return "Declined" if self.decision.declined else "Answered"

    @property
    def gist(self) -> str:
        """What tells it from its neighbours in a list."""
        if self.action is None:
            return self.title
        is_arguments = self.action.text.startswith("{\n")  # These say little by themselves.
        return self.title if is_arguments else self.action.text

    @property
    def headline(self) -> str:
        """The consequence, where that is known."""
        return self.preview.headline if self.preview else self.title

    def plain_answer(self, yes: bool, via: Via, note: str = "") -> Answer:
        """A bare yes or no. Only an approval or a call for help can be given a bare yes."""
        answer = Answer(digest=self.digest, via=via, note=note)
        if self.kind in (Kind.APPROVAL, Kind.HELP):
            only = self.questions[0]
            return answer.model_copy(update={"answers": {only.id: [only.values[0 if yes else 1]]}})
        if yes:
            asked = " ".join(f"{question.id}=…" for question in self.questions)
            raise InvalidInput(f"request {self.id} needs more than a yes: {asked}")
        return answer.model_copy(update={"declined": True})
