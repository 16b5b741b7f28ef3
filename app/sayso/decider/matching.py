"""The relay's rule: only a request that matches a contract exactly, or the key check."""

from sayso.core.errors import InvalidInput, TooLarge
from sayso.decider import wire
from sayso.decider.clipping import encode
from sayso.decider.contract import Case, Job
from sayso.decider.jobs import JOBS

_FIELDS = {"model", "state", "questions"}


def match_contract(body: object) -> tuple[Job, Case] | None:
    """The job and case that `body` asks, or None for the key check. Raises InvalidInput."""
    if not isinstance(body, dict) or not {"state", "questions"} <= body.keys() <= _FIELDS:
        raise InvalidInput("a request has a model, a state and questions, and nothing else")
    state, questions = body["state"], body["questions"]
    if state == wire.KEY_CHECK_STATE and questions == wire.KEY_CHECK:
        return None
    if len(encode(state)) > wire.MAX_STATE_BYTES:
        raise TooLarge(f"the state is over {wire.MAX_STATE_BYTES:,} bytes")
    for job in JOBS.values():
        try:
            case = job.case(state, _options(questions))
        except InvalidInput:
            continue
        is_worded_so = case.state == state and job.questions(case) == questions
        if is_worded_so and _is_within_caps(job, case) and not job.why_not_ask(case):
            return job, case
    raise InvalidInput("the relay answers only Sayso's own jobs, worded as their contracts are")


def _options(questions: object) -> object:
    match questions:
        case {wire.ONLY: {"criteria": options}}:
            return options
    return None


def _is_within_caps(job: Job, case: Case) -> bool:
    is_few_enough = len(case.options) <= wire.MAX_OPTIONS
    return is_few_enough and job.shortlist(case, wire.MAX_OPTIONS) == case
