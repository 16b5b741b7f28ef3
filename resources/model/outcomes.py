"""Train taskOutcome: the roles of sentences, and the chooser that weighs a whole ending."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import sessions
from choosers import HERE, Array, cases
from scipy import sparse
from scipy.special import logit, logsumexp
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from sayso.decider.jobs import TASK_OUTCOME
from sayso.decider.language import endings
from sayso.decider.language.chooser import Chooser
from sayso.decider.language.features import Features, Probe
from sayso.decider.language.head import Weights, trained_head
from sayso.decider.language.passages import passages
from sayso.decider.language.reading import REPLY
from sayso.decider.language.roles import read_sentence

WRITTEN = "written"  # The source of the examples that are in this repository.
PLAIN_SENTENCES = 400
# A term must occur in this many sources, so that no project's own words get into the weights.
MIN_SOURCES = 3
UNSURE_WEIGHT = 0.6
WRITTEN_WEIGHT = 0.25
RECALL = 0.66  # Of the blocked endings of real sessions, where the threshold is put.
# Marks the written examples, so that their high share of blocks is not learned as a prior.
IS_WRITTEN = {"source:written": 3.0}


@dataclass(frozen=True)
class Row:
    features: Features
    label: str
    source: str
    weight: float
    fold: str
    is_measured: bool = False  # A real ending, drawn at random.
    is_paused: bool = False


def fit(
    features: Sequence[Features],
    labels: Sequence[str],
    vocabulary: Iterable[str],
    strength: float,
    weights: Sequence[float] | None = None,
) -> Chooser:
    names = DictVectorizer().fit([dict.fromkeys(vocabulary, 1)])
    meanings = np.array([each.meaning for each in features])
    terms = names.transform(each.terms for each in features)
    model = LogisticRegression(C=strength, max_iter=500)
    model.fit(sparse.hstack([sparse.csr_array(meanings), terms]).tocsr(), labels, weights)
    learned = {}
    for label, row in zip(map(str, model.classes_), model.coef_, strict=True):
        meaning, rest = np.split(row, [meanings.shape[1]])
        named = zip(names.feature_names_, rest.tolist(), strict=True)
        kept = {name: weight for name, weight in named if abs(weight) >= 0.005}
        learned[label] = Weights(meaning.astype(np.float32), kept)
    return Chooser(learned, dict(zip(learned, model.intercept_.tolist(), strict=True)))


def train_roles(probe: Probe) -> None:
    sentences, role = [], ""
    for line in (HERE / "examples" / "sentences.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            role = line.strip("[]")
        elif line and role:
            sentences.append((line, role))
    replies = (c["state"]["final_reply"] for c in cases("taskOutcome") if c["label"] == "done")
    told = [each for reply in replies for each in passages(reply, REPLY.max_passages)[1:]]
    plain = [each for each in told if "?" not in each and " you" not in each]
    sentences += [(each, "report") for each in random.Random(0).sample(plain, PLAIN_SENTENCES)]
    features = [read_sentence(text, probe) for text, _ in sentences]
    vocabulary = {term for each in features for term in each.terms}
    fit(features, [role for _, role in sentences], vocabulary, 20).save(HERE / "roles.json")


def read_rows(folder: Path, text_scores: Array, probe: Probe) -> list[Row]:
    """The labelled real endings, and the written ones with steps borrowed from those."""
    labels, rows, turns = sessions.labels_in(folder), [], []
    for moment in sessions.moments_in(folder):
        if not moment.stop or not (found := labels.get(moment.stop["id"])):
            continue
        state = {"task": moment.task, "final_reply": moment.stop["reply"]}
        reading = REPLY.read(endings.reply_text(state), probe, moment.task)
        score, source = trained_head("blocked").score(reading), moment.source
        turns.append(steps := [step.to_json() for step in moment.steps])
        weight = UNSURE_WEIGHT if found.get("unsure") else 1
        full = endings.read_ending(state | {"recent_steps": steps}, reading, score)
        is_random = not found.get("enriched")
        rows.append(Row(full, found["label"], source, weight, source, is_random, moment.is_paused))
    chance, folds = random.Random(0), sorted({row.fold for row in rows})
    for case, score in zip(cases("taskOutcome"), text_scores, strict=True):
        state, fold = case["state"], chance.choice(folds)
        reading = REPLY.read(endings.reply_text(state), probe, endings.task_text(state))
        features = endings.read_ending(
            state | {"recent_steps": chance.choice(turns)}, reading, score
        )
        rows.append(Row(features, case["label"], WRITTEN, WRITTEN_WEIGHT, fold))
    return rows


def fit_ending(rows: Sequence[Row]) -> Chooser:
    sources = defaultdict(set)
    for row in rows:
        for term in row.features.terms:
            sources[term].add(row.source)
    vocabulary = [term for term, seen in sources.items() if len(seen) >= MIN_SOURCES]
    features = [
        replace(row.features, terms=row.features.terms | IS_WRITTEN)
        if row.source == WRITTEN
        else row.features
        for row in rows
    ]
    labels, weights = [row.label for row in rows], [row.weight for row in rows]
    return fit(features, labels, [*vocabulary, *IS_WRITTEN], 0.6, weights)


def log_odds(chooser: Chooser, row: Row) -> float:
    scores = {
        name: w.score(row.features) + chooser.biases[name] for name, w in chooser.weights.items()
    }
    return float(scores.pop("blocked") - logsumexp(list(scores.values())))


def cross_validate(rows: Sequence[Row]) -> Array:
    """Each ending's log odds of being blocked, by a chooser that saw nothing of its repository."""
    scores = np.zeros(len(rows))
    for fold in sorted({row.fold for row in rows}):
        chooser = fit_ending([row for row in rows if row.fold != fold])
        for index, row in enumerate(rows):
            if row.fold == fold:
                scores[index] = log_odds(chooser, row)
    return scores


def train_ending(rows: Sequence[Row]) -> None:
    scores = cross_validate(rows)
    blocked = np.array([row.label == "blocked" for row in rows])
    real = np.array([row.is_measured for row in rows])
    written = np.array([row.source == WRITTEN for row in rows])
    scores[[row.is_paused for row in rows]] = scores.min()  # The hub reports no such ending.
    cut = float(np.quantile(scores[real & blocked], 1 - RECALL))
    for name, chosen in (("real", real), ("written", written)):
        flagged = chosen & (scores >= cut)
        print(
            f"{name}: flags {(flagged & blocked).sum()} of {(chosen & blocked).sum()} blocked"
            f" and {(flagged & ~blocked).sum()} of {(chosen & ~blocked).sum()} others;"
            f" average precision {average_precision_score(blocked[chosen], scores[chosen]):.2f}"
        )
    chooser = fit_ending(rows)
    chooser.biases["blocked"] += float(logit(TASK_OUTCOME.threshold)) - cut
    chooser.save(HERE / "ending.json")
