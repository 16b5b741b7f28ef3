"""Train the choosers of steerSplit, modelRouting and workPlace. `train.py` runs this."""

import json
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax, logit, softmax
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from sayso.decider.language import places, steering, weight
from sayso.decider.language.chooser import Chooser, plain
from sayso.decider.language.features import Features, Probe
from sayso.decider.language.head import Weights

Array = NDArray[np.float64]

HERE = Path(__file__).parent
FOLDS = 8
OFFERS_PER_MESSAGE = 8


@dataclass(frozen=True)
class Policy:
    """The job acts on `label` at `threshold`, and may be wrong on this share of the rest."""

    label: str
    threshold: float
    wrong_share: float


@dataclass(frozen=True)
class Row:
    """Rows of one group are never split between training and validation."""

    features: Features
    label: str
    group: str


def cases(name: str) -> list[dict[str, Any]]:
    lines = (HERE / "examples" / f"{name}.jsonl").read_bytes().splitlines()
    return list(map(json.loads, lines))


def train(name: str, rows: Sequence[Row], policy: Policy | None = None) -> list[dict[str, float]]:
    """Save a calibrated chooser, and return its cross-validated probabilities for the rows."""
    seen = Counter(term for row in rows for term in row.features.terms)
    vocabulary = DictVectorizer(sparse=False).fit([{t: 1 for t, n in seen.items() if n > 1}])
    meanings = np.array([row.features.meaning for row in rows])
    matrix = np.hstack([meanings, vocabulary.transform([row.features.terms for row in rows])])
    labels = sorted({row.label for row in rows})
    truth = np.array([labels.index(row.label) for row in rows])

    model = LogisticRegression(C=2, max_iter=1000)
    groups, folds = [row.group for row in rows], GroupKFold(FOLDS)
    scores = cross_val_predict(
        model, matrix, truth, groups=groups, cv=folds, method="predict_log_proba"
    )
    slope = minimize_scalar(lambda s: log_loss(s * scores, truth), bounds=(0.3, 3)).x
    print(f"{name}: {len(rows)} examples, {np.mean(scores.argmax(axis=1) == truth):.1%} right")
    shifts = np.zeros(len(labels))
    if policy:
        acted_on = labels.index(policy.label)
        shifts[acted_on] = caution(policy, softmax(slope * scores, 1)[:, acted_on], rows)

    model.fit(matrix, truth)
    slopes, biases = slope * model.coef_, slope * model.intercept_
    if len(labels) == 2:  # scikit-learn then scores only the second label
        slopes, biases = np.r_[-slopes, slopes] / 2, np.r_[-biases, biases] / 2
    weights = {}
    for label, each in zip(labels, slopes, strict=True):
        meaning, terms = np.split(each, [meanings.shape[1]])
        named = dict(zip(vocabulary.feature_names_, terms.tolist(), strict=True))
        weights[label] = Weights(meaning.astype(np.float32), named)
    chooser = Chooser(weights, dict(zip(labels, (biases + shifts).tolist(), strict=True)))
    chooser.save(HERE / f"{name}.json")
    return [dict(zip(labels, row, strict=True)) for row in softmax(slope * scores + shifts, 1)]


def log_loss(scores: Array, truth: NDArray[np.int64]) -> float:
    return float(-log_softmax(scores, axis=1)[np.arange(len(truth)), truth].mean())


def caution(policy: Policy, probabilities: Array, rows: Sequence[Row]) -> float:
    """The log odds to add, so that the threshold is wrong as often as is allowed."""
    wanted = np.array([row.label == policy.label for row in rows])
    cut = np.quantile(probabilities[~wanted], 1 - policy.wrong_share)
    shift, acts = float(logit(policy.threshold) - logit(cut)), probabilities >= cut
    print(
        f"  catches {acts[wanted].mean():.1%} of {policy.label} and"
        f" {acts[~wanted].mean():.1%} of the rest, {shift:+.2f} log odds off calibration"
    )
    return shift


def train_steering(probe: Probe) -> None:
    rows = []
    for case in cases("steerSplit"):
        task, message = (plain(case["state"][key]) for key in ("running_task", "new_message"))
        rows.append(Row(steering.read_pair(task, message, probe), case["label"], task))
    # Its examples are plainer than real messages, so the threshold lies above every "same".
    train("steering", rows, Policy("separate", threshold=0.8, wrong_share=0))


def train_weight(probe: Probe) -> None:
    """An example with recent messages is a go-ahead, and its label is that of the exchange."""
    rows = []
    for case in cases("modelRouting"):
        message, exchange = plain(case["state"]["message"]), weight.last_exchange(case["state"])
        labels = {message: case["label"]}
        if exchange:
            labels = {message: weight.FOLLOWS, exchange: case["label"]}
        rows += [Row(weight.read_message(t, probe), label, t) for t, label in labels.items()]
    train("weight", rows, Policy("light", threshold=0.8, wrong_share=0.02))


def profiles(name: str, texts: list[tuple[str, str]], probe: Probe) -> list[places.Profile]:
    rows = [Row(places.WORDING.read(text, probe), kind, text) for text, kind in texts]
    unseen = zip(rows, train(name, rows), strict=True)
    return [places.Profile.of(row.group, kinds, probe) for row, kinds in unseen]


def train_places(probe: Probe) -> None:
    """Train both choosers, then weigh the signs of a fit on offers of places drawn at random."""

    def place_of(case: dict[str, Any]) -> str:
        (option,) = case["options"].items()
        return places.place_text(*option)

    asked = cases("workPlace")
    needs = [(plain(case["state"]["message"]), case["label"]) for case in asked]
    kinds = {place_of(c): c["label"] for c in cases("places") + asked if "options" in c}
    known = {place.text: place for place in profiles("place", list(kinds.items()), probe)}
    by_kind = {kind: [text for text in kinds if kinds[text] == kind] for kind in kinds.values()}

    chance = random.Random(0)
    offers = []  # the right place first
    for case, message in zip(asked, profiles("need", needs, probe), strict=True):
        if case["label"] not in by_kind:
            continue
        others = [kind for kind in by_kind if kind != case["label"]]
        for _ in range(OFFERS_PER_MESSAGE):
            right = place_of(case) if "options" in case else chance.choice(by_kind[case["label"]])
            offer = [right, *(chance.choice(by_kind[kind]) for kind in chance.sample(others, 2))]
            offers.append([places.fit(message, known[text]).meaning for text in offer])

    signs, first = np.array(offers, dtype=np.float64), np.zeros(len(offers), dtype=np.int64)
    best = minimize(lambda w: log_loss(signs @ w, first), np.ones(signs.shape[2])).x
    picked = softmax(signs @ best, axis=1) >= 0.7
    print(f"fit: {picked[:, 0].mean():.1%} right, {picked[:, 1:].any(axis=1).mean():.1%} wrong")
    Chooser({"fit": Weights(best.astype(np.float32), {})}, {"fit": 0}).save(HERE / "fit.json")
