"""The child process that runs a model: `python -m ...child MODEL GRAPH TOKENIZER IDLE_SECONDS`."""

import queue
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from sayso.decider.language.encoder import Encoder
from sayso.decider.language.errors import ModelError
from sayso.decider.language.files import RERANKER, ModelFiles
from sayso.decider.language.jobs import JOBS, RERANKER_JOBS, State
from sayso.decider.language.pipes import MAX_CALLS_AT_ONCE, Message, follow_parent, tell_parent
from sayso.decider.language.reranker import Reranker

Jobs = Mapping[str, Callable[[State], dict[str, float]]]


def load(model: str, files: ModelFiles) -> Jobs:
    if model == RERANKER.name:
        reranker = Reranker(files)
        return {name: partial(job, reranker) for name, job in RERANKER_JOBS.items()}
    encoder = Encoder(files)
    return {name: partial(job, encoder) for name, job in JOBS.items()}


def answer(jobs: Jobs, request: Message) -> Message:
    job = request["job"]
    if job is None:
        return {"probabilities": {}}
    if job not in jobs:
        return {"reason": "model-failed", "error": f"The embedded model has no job {job}."}
    try:
        return {"probabilities": jobs[job](request["state"])}
    except ModelError as error:
        return {"reason": error.reason, "error": str(error)}
    except Exception as error:  # its message might quote the state
        return {"reason": "model-failed", "error": f"{job} failed with {type(error).__name__}."}


def main(model: str, files: ModelFiles, idle_seconds: float) -> None:
    requests: queue.SimpleQueue[Message] = queue.SimpleQueue()
    follow_parent(requests.put)
    try:
        jobs = load(model, files)
    except Exception as error:
        tell_parent(fatal=f"The model did not load: {error}")
        return

    def reply(request: Message) -> None:
        tell_parent(id=request["id"], **answer(jobs, request))

    with ThreadPoolExecutor(MAX_CALLS_AT_ONCE) as pool, suppress(queue.Empty):
        while True:
            pool.submit(reply, requests.get(timeout=idle_seconds))


if __name__ == "__main__":
    main(sys.argv[1], ModelFiles(Path(sys.argv[2]), Path(sys.argv[3])), float(sys.argv[4]))
