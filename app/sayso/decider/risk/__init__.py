"""The embedded riskCheck: what a tool call would do, and whether that should wait for a person."""

from sayso.decider.risk.assessment import Assessment, assess, findings, judge_action, judge_actions
from sayso.decider.risk.checkout import Checkout, CheckoutAt
from sayso.decider.risk.finding import Finding, Level, worst
from sayso.decider.risk.self_defence import reading_copies, tampering
from sayso.decider.risk.sessions import opened_prompt

__all__ = [
    "Assessment",
    "Checkout",
    "CheckoutAt",
    "Finding",
    "Level",
    "assess",
    "findings",
    "judge_action",
    "judge_actions",
    "opened_prompt",
    "reading_copies",
    "tampering",
    "worst",
]
