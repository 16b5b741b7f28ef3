"""What the decision model says, and how it is doing."""

from typing import Any

from pydantic import Field

from sayso.core.values import Value


class Verdict(Value):
    """A job's result. With no `probabilities` it is the fallback, and `reason` says why."""

    result: Any
    probabilities: dict[str, float] | None = None
    reason: str | None = None


class JobStatus(Value):
    name: str
    title: str
    does: str
    reads: str
    is_on: bool
    lacks_runtime: bool = False  # It needs onnxruntime, which is not installed.
    recent_count: int = 0
    recent_latency_ms: float | None = None


class BackendChoice(Value):
    name: str
    title: str
    takes_key: bool


class ModelStatus(Value):
    """`destination` is where the state goes, or None when it stays on the machine."""

    is_on: bool
    backend: str
    backends: tuple[BackendChoice, ...]
    destination: str | None = None
    saved: dict[str, bool] = Field(default_factory=dict)  # By slot: "key" and "relay".
    variables: dict[str, str] = Field(default_factory=dict)  # Of the slots that one fills.
    trouble: str | None = None
    not_guarding: str | None = None  # Why risky calls are not being held, if they are not.
    download_percent: int | None = None
    jobs: tuple[JobStatus, ...] = ()
