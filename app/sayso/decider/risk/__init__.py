"""The embedded riskCheck: what a tool call would do, and whether that should wait for a person."""

from sayso.decider.risk.assessment import Assessment, assess
from sayso.decider.risk.self_defence import tampering

__all__ = ["Assessment", "assess", "tampering"]
