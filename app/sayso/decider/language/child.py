"""The child process that runs the model: `python -m ...child GRAPH TOKENIZER IDLE_SECONDS`."""

import queue
import sys
from contextlib import suppress
from pathlib import Path

from sayso.decider.language.errors import ModelError
from sayso.decider.language.files import ModelFiles
from sayso.decider.language.pipes import Message, follow_parent, tell_parent


def main(files: ModelFiles, idle_seconds: float) -> None:
    requests: queue.SimpleQueue[Message] = queue.SimpleQueue()
    follow_parent(requests.put)

    # Late, so that a broken installation is reported like any other failure to load.
    try:
        from sayso.decider.language.jobs import Judge

        judge = Judge(files)
    except Exception as error:
        tell_parent(fatal=f"The model did not load: {error}")
        return

    with suppress(queue.Empty):
        while True:
            request = requests.get(timeout=idle_seconds)
            try:
                answer = judge.answer(request["job"], request["state"]) if request["job"] else {}
                tell_parent(id=request["id"], probabilities=answer)
            except ModelError as error:
                tell_parent(id=request["id"], reason=error.reason, error=str(error))
            except Exception as error:  # its message might quote the state
                failure = f"The model failed with {type(error).__name__}."
                tell_parent(id=request["id"], reason="model-failed", error=failure)


if __name__ == "__main__":
    main(ModelFiles(Path(sys.argv[1]), Path(sys.argv[2])), float(sys.argv[3]))
