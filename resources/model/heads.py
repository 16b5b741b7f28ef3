"""Train the heads that read a text sentence by sentence: blocked, and urgent."""

import json
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from choosers import Policy
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

from sayso.decider.language import endings, urgency
from sayso.decider.language.encoder import Encoder
from sayso.decider.language.features import Features, Probe, Reading
from sayso.decider.language.head import SHARPNESS, Head, Weights
from sayso.decider.language.reading import NOTIFICATION, REPLY, Reader

Array = NDArray[np.float64]

HERE = Path(__file__).parent
FOLDS = 5
PENALTY = 1.2
REPORTS_PER_EXAMPLE = 0.2
NEAR_DUPLICATE = 0.85


@dataclass(frozen=True)
class Recipe:
    label: str
    against: tuple[str, ...]
    job: str
    text: Callable[[endings.State], str]
    reader: Reader
    policy: Policy


@dataclass(frozen=True)
class Example:
    text: str
    positive: bool
    task: str


BLOCKED = Recipe(
    label="blocked",
    against=("done", "nothing"),
    job="taskOutcome",
    text=endings.reply_text,
    reader=REPLY,
    # The examples are rich in hard cases; on usual replies far fewer are wrong.
    policy=Policy("blocked", threshold=0.75, wrong_share=0.11),
)
URGENT = Recipe(
    label="urgent",
    against=("later",),
    job="notifyUrgency",
    text=urgency.notification_text,
    reader=NOTIFICATION,
    policy=Policy("later", threshold=0.7, wrong_share=0.04),
)


def load_examples(recipe: Recipe) -> list[Example]:
    lines = (HERE / "examples" / f"{recipe.job}.jsonl").read_text(encoding="utf-8").splitlines()
    return [
        Example(recipe.text(state), label == recipe.label, endings.task_text(state))
        for state, label in ((case["state"], case["label"]) for case in map(json.loads, lines))
        if label in (recipe.label, *recipe.against)
    ]


def long_reports(examples: Sequence[Example]) -> list[Example]:
    """Examples strung together, which teach that one blocker counts and that length does not."""
    chance = random.Random(0)
    calm = [example.text for example in examples if not example.positive]
    reports = []
    for example in chance.sample(examples, int(len(examples) * REPORTS_PER_EXAMPLE)):
        texts = [example.text, *chance.sample(calm, chance.randint(1, 9))]
        chance.shuffle(texts)
        reports.append(replace(example, text="\n".join(texts)))
    return reports


def fit(readings: Sequence[Reading], labels: Array) -> Head:
    """Minimise the penalised log loss of `Head.score`."""
    seen = Counter(term for reading in readings for term in reading.whole.terms)
    vocabulary = DictVectorizer().fit([{term: 1 for term, count in seen.items() if count > 1}])

    def matrix(rows: Sequence[Features]) -> sparse.csr_array:
        meanings = sparse.csr_array(np.array([row.meaning for row in rows]))
        return sparse.hstack([meanings, vocabulary.transform(row.terms for row in rows)]).tocsr()

    wholes = matrix([reading.whole for reading in readings])
    parts = matrix([part for reading in readings for part in reading.passages])
    owner = np.repeat(np.arange(len(readings)), [len(reading.passages) for reading in readings])
    width = wholes.shape[1]

    def loss_and_gradient(parameters: Array) -> tuple[float, Array]:
        weights, bias = parameters[:-1], parameters[-1]
        strengths = np.exp(SHARPNESS * (parts @ weights[width:]))
        totals = np.bincount(owner, strengths)
        scores = wholes @ weights[:width] + np.log(totals) / SHARPNESS + bias
        errors = expit(scores) - labels
        loss = (np.logaddexp(0, scores) - labels * scores).sum() + PENALTY / 2 * weights @ weights
        gradient = np.r_[wholes.T @ errors, parts.T @ ((errors / totals)[owner] * strengths)]
        return loss, np.r_[gradient + PENALTY * weights, errors.sum()]

    def unpack(weights: Array) -> Weights:
        meaning, terms = np.split(weights, [len(readings[0].whole.meaning)])
        names = vocabulary.feature_names_
        return Weights(meaning.astype(np.float32), dict(zip(names, terms.tolist(), strict=True)))

    start = np.zeros(2 * width + 1)
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-5).x
    return Head(unpack(best[:width]), unpack(best[width:-1]), float(best[-1]))


def near_duplicate_groups(examples: Sequence[Example], encoder: Encoder) -> NDArray[np.int32]:
    vectors = np.array([encoder.embed(example.text) for example in examples])
    tasks = np.array([example.task for example in examples])
    # Two endings of one task share their topic, so each would count against the other.
    same_task = (tasks[:, None] == tasks) & (tasks != "")
    alike = (vectors @ vectors.T > NEAR_DUPLICATE) | same_task
    groups: NDArray[np.int32]
    _, groups = sparse.csgraph.connected_components(alike)
    return groups


def calibrate(recipe: Recipe, scores: Array, labels: Array) -> tuple[float, float]:
    """Platt's slope, with the shift that makes the job's threshold spend its share of errors."""
    platt = LogisticRegression(C=100).fit(scores[:, None], labels)
    slope, shift = float(platt.coef_[0, 0]), float(platt.intercept_[0])
    print(f"{recipe.label}: {len(labels)} examples, AUC {roc_auc_score(labels, scores):.3f}")
    policy = recipe.policy
    sign = 1 if policy.label == recipe.label else -1
    leaning, wanted = sign * scores, labels == (sign > 0)
    cut = float(np.quantile(leaning[~wanted], 1 - policy.wrong_share))
    platt_shift, shift = shift, sign * (float(logit(policy.threshold)) - slope * cut)
    print(
        f"  catches {np.mean(leaning[wanted] >= cut):.1%} of {policy.label} and"
        f" {policy.wrong_share:.1%} of the rest, {shift - platt_shift:+.2f} log odds off Platt"
    )
    return slope, shift


def train(recipe: Recipe, encoder: Encoder, probe: Probe) -> Array:
    """Save the head, and return its cross-validated score for each example."""
    examples = load_examples(recipe)
    labels = np.array([example.positive for example in examples], dtype=np.float64)

    @cache
    def read(example: Example) -> Reading:
        return recipe.reader.read(example.text, probe, example.task)

    def fit_on(chosen: list[Example]) -> Head:
        chosen = chosen + long_reports(chosen)
        return fit([read(each) for each in chosen], np.array([e.positive for e in chosen]))

    scores = np.zeros(len(examples))
    groups = near_duplicate_groups(examples, encoder)
    for seen, unseen in GroupKFold(FOLDS).split(labels, groups=groups):
        head = fit_on([examples[index] for index in seen])
        scores[unseen] = [head.score(read(examples[index])) for index in unseen]
    slope, shift = calibrate(recipe, scores, labels)
    replace(fit_on(examples), slope=slope, shift=shift).save(HERE / f"{recipe.label}.json")
    return scores
