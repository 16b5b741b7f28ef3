"""What a bot gets back."""

from typing import Self

from pydantic import PrivateAttr

from sayso.core.errors import InvalidInput, Unavailable
from sayso.core.questions import check_answers
from sayso.core.requests import Request


class Result(Request):
    """A request's state. It is true only if the person answered, and not with a no."""

    _secrets: dict[str, str] = PrivateAttr(default_factory=dict)

    def __bool__(self) -> bool:
        return self.approved

    def __getitem__(self, question: str) -> list[str]:
        """The values given for a question; none, unless it was answered or has expired."""
        if all(asked.id != question for asked in self.questions):
            raise KeyError(question)
        return self.answers.get(question, [])

    def secret(self, question: str = "secret") -> str | None:
        """Return the secret typed for `question`, or None if there is none.

        Raises `Unavailable` in any client but the one that asked.
        """
        if self.decision and question in self.decision.sealed and question not in self._secrets:
            raise Unavailable("a secret can be read only by the client that asked for it")
        return self._secrets.get(question)

    def checked(self) -> Self:
        """Return this result, or raise `InvalidInput` if its answers do not fit its questions."""
        if self.decision and not self.decision.declined:
            try:
                check_answers(self.questions, self.answers)
            except InvalidInput as error:
                raise InvalidInput(f"the hub's answer does not fit the question: {error}") from None
        return self

    def with_secrets(self, secrets: dict[str, str]) -> Self:
        """Attach the decrypted secrets, and return this result."""
        self._secrets = secrets
        return self
