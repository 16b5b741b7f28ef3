"""Rebuild the trained parts beside this script. docs/embedded-model.md says when and how.

It prints cross-validated figures, and on one machine always writes the same bytes.
"""

import argparse
from functools import cache
from pathlib import Path

import choosers
import heads
import outcomes
import rankers
from huggingface_hub import constants
from threadpoolctl import threadpool_limits

from sayso.decider.language import LanguageModel, files
from sayso.decider.language.encoder import Encoder
from sayso.decider.language.reranker import Reranker


def fetched(source: files.Source) -> files.ModelFiles:
    model_cache = Path(constants.HF_HUB_CACHE)
    LanguageModel(None, model_cache, source).fetch(lambda done, total: None)
    found = files.in_cache(model_cache, source)
    assert found
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sessions",
        type=Path,
        metavar="FOLDER",
        help="recorded sessions and their labels; without them taskOutcome is left as it is",
    )
    sessions = parser.parse_args().sessions
    encoder = Encoder(fetched(files.ENCODER))
    probe = cache(encoder.probe)
    with threadpool_limits(1):  # The order of a parallel sum varies.
        if sessions:
            outcomes.train_roles(probe)
            text_scores = heads.train(heads.BLOCKED, encoder, probe)
            outcomes.train_ending(outcomes.read_rows(sessions, text_scores, probe))
        heads.train(heads.URGENT, encoder, probe)
        choosers.train_steering(probe)
        choosers.train_weight(probe)
        choosers.train_places(probe)
        rankers.train_rankers(encoder, Reranker(fetched(files.RERANKER)))


if __name__ == "__main__":
    main()
