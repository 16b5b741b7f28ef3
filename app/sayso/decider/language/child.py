"""The child process that runs the model: `python -m ...child GRAPH TOKENIZER IDLE_SECONDS`."""

import queue
import sys
from contextlib import suppress
from pathlib import Path

from sayso.decider.language.encoder import Encoder
from sayso.decider.language.errors import ModelError
from sayso.decider.language.files import ModelFiles
from sayso.decider.language.jobs import JOBS
from sayso.decider.language.pipes import Message, follow_parent, tell_parent


def answer(encoder: Encoder, request: Message) -> Message:
    job = request["job"]
    if job is None:
        return {"probabilities": {}}
    if job not in JOBS:
        return {"reason": "model-failed", "error": f"The embedded model has no job {job}."}
    try:
        return {"probabilities": JOBS[job](encoder, request["state"])}
    except ModelError as error:
        return {"reason": error.reason, "error": str(error)}
    except Exception as error:  # its message might quote the state
        return {"reason": "model-failed", "error": f"{job} failed with {type(error).__name__}."}


def main(files: ModelFiles, idle_seconds: float) -> None:
    requests: queue.SimpleQueue[Message] = queue.SimpleQueue()
    follow_parent(requests.put)
    try:
        encoder = Encoder(files)
    except Exception as error:
        tell_parent(fatal=f"The model did not load: {error}")
        return
    with suppress(queue.Empty):
        while True:
            request = requests.get(timeout=idle_seconds)
            tell_parent(id=request["id"], **answer(encoder, request))


if __name__ == "__main__":
    main(ModelFiles(Path(sys.argv[1]), Path(sys.argv[2])), float(sys.argv[3]))
