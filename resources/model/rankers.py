"""Train the topics, and the weights of the jobs that rank a list. `train.py` runs this."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from choosers import HERE, Array, cases
from scipy.optimize import minimize
from scipy.special import logit, softmax
from sklearn.linear_model import LogisticRegression

from sayso.decider import wording
from sayso.decider.catalogues import Catalogues
from sayso.decider.language import clicks, picks, recall, rooms
from sayso.decider.language.chooser import Chooser
from sayso.decider.language.encoder import Encoder, Vector
from sayso.decider.language.head import Weights
from sayso.decider.language.reranker import Reranker

# A case's signs, and the rows that are right.
Ranking = tuple[Vector, list[int]]

TOPIC_SHARPNESS = 14.0
TOPIC_WORD = 2.0
PENALTY = 0.02
SKILLS_PER_MESSAGE = 3.4  # On the examples. Other catalogues get up to a fifth more.
CLICK_BOLDNESS = 0.3  # Log odds. The examples have more absent targets than bots describe.
NOTES_KEPT = 0.97  # Of the relevant ones: a dropped note is lost, and a spare one costs little.


def train_topics(encoder: Encoder) -> None:
    """A topic is the mean of its phrases, and a word counts for the few topics that have it."""
    topics = {case["label"]: case["phrases"] for case in cases("topics")}
    means = np.array([np.mean(list(map(encoder.embed, each)), axis=0) for each in topics.values()])
    means -= means.mean(axis=0)
    means *= TOPIC_SHARPNESS / np.linalg.norm(means, axis=1, keepdims=True)
    shares = [
        {
            stem: 1 / len(stems)
            for stems in sorted(map(wording.stems, each), key=len)[::-1]
            for stem in stems
        }
        for each in topics.values()
    ]
    spread = Counter(stem for each in shares for stem in each)
    weights = {
        label: Weights(mean, {s: TOPIC_WORD * share / spread[s] ** 0.5 for s, share in own.items()})
        for label, mean, own in zip(topics, means, shares, strict=True)
    }
    Chooser(weights, dict.fromkeys(topics, 0)).save(HERE / "topics.json")


def inlined(job: str) -> Iterator[dict[str, Any]]:
    return map(Catalogues(HERE / "examples").inlined, cases(job))


def fit_ranking(rankings: Sequence[Ranking]) -> Array:
    """The weights under which a softmax over each case's rows favours the right ones.

    Each sign speaks for its row, so no weight may be negative, whatever a few examples suggest.
    """

    rows = np.vstack([signs for signs, _ in rankings], dtype=np.float64)
    sizes = [len(signs) for signs, _ in rankings]
    starts = np.cumsum([0, *sizes[:-1]])
    counts = np.array([len(right) for _, right in rankings])
    wanted = sum(signs[right].sum(axis=0) for signs, right in rankings)

    def loss(weights: Array) -> tuple[float, Array]:
        scores = rows @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        chances = np.exp(scores - np.repeat(totals, sizes)) * np.repeat(counts, sizes)
        wrongness = counts @ totals - wanted @ weights + PENALTY / 2 * weights @ weights
        return float(wrongness), chances @ rows - wanted + PENALTY * weights

    width = rows.shape[1]
    best: Array = minimize(loss, np.ones(width), jac=True, bounds=[(0, None)] * width).x
    return best


def fit_choice(name: str, rankings: Sequence[Ranking]) -> Array:
    weights = fit_ranking(rankings)
    top = np.mean([np.argmax(signs @ weights) in right for signs, right in rankings])
    sure = np.mean([softmax(signs @ weights)[right].sum() >= 0.6 for signs, right in rankings])
    print(f"{name}: {len(rankings)} examples, {top:.1%} right at the top, {sure:.1%} surely so")
    return weights


def fit_each(rankings: Sequence[Ranking]) -> tuple[Array, Array, Array]:
    """The weights for a yes or no on each row, each row's log odds, and those of the right."""
    rows = np.vstack([signs for signs, _ in rankings])
    truth = np.array([n in right for signs, right in rankings for n in range(len(signs))])
    weights = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(rows, truth).coef_[0]
    return weights, rows @ weights, rows[truth] @ weights


def fit_sureness(pages: Sequence[Ranking], weights: Array) -> Array:
    """The weights for whether a page's best element is the right one."""
    scored = [(signs, (signs @ weights)[:-1], right) for signs, right in pages]
    rows = [clicks.leader_signs(signs, scores)[:-1] for signs, scores, _ in scored]
    truth = [scores.argmax() in right for _, scores, right in scored]
    fitted = LogisticRegression(C=0.3).fit(rows, truth)
    return np.append(fitted.coef_[0], fitted.intercept_ + CLICK_BOLDNESS)


def catalogue_rankings(encoder: Encoder, job: str, listed: str) -> Iterator[Ranking]:
    for case in inlined(job):
        entries = case["state"][listed]
        right = [n for n, entry in enumerate(entries) if entry["name"] in case["label"]]
        yield picks.catalogue_signs(encoder, case["state"]["message"], entries), right


def room_rankings(encoder: Encoder) -> Iterator[Ranking]:
    for case in inlined("roomRouting"):
        signs = rooms.room_signs(encoder, case["state"]["message"], case["options"])
        yield signs, [list(case["options"]).index(case["label"])]


def click_rankings(encoder: Encoder) -> Iterator[Ranking]:
    for case in inlined("browserClick"):
        signs = clicks.click_signs(encoder, case["state"] | {"options": case["options"]})
        if signs is not None:
            yield signs, [[*case["options"], "none"].index(case["label"])]


def recall_rankings(reranker: Reranker) -> Iterator[Ranking]:
    """Each query against its store's top 24 by keyword, whether or not its note is among them."""
    for _, group in groupby(cases("notes"), key=lambda case: case["store"]):
        queries = {case["note"]: case["queries"] for case in group}
        notes = list(queries)
        stems = list(map(wording.stems, notes))
        for note, query in ((each, query) for each in notes for query in queries[each]):
            overlaps = np.array(wording.overlaps(wording.stems(query), stems))
            found = [notes[n] for n in np.argsort(-overlaps, kind="stable")[:24]]
            right = [n for n, each in enumerate(found) if each == note]
            yield recall.recall_signs(reranker, query, found), right


def train_rankers(encoder: Encoder, reranker: Reranker) -> None:
    train_topics(encoder)
    skills = list(catalogue_rankings(encoder, "skillPick", "skills"))
    tools = list(catalogue_rankings(encoder, "toolPick", "tools"))
    entry = fit_choice("entry", [each for each in skills + tools if each[1]])

    # The last weight of these two is a constant, which is moved to suit the job's threshold.
    skill, odds, _ = fit_each([(picks.standing(signs @ entry), right) for signs, right in skills])
    skill[-1] += logit(0.3) - np.sort(odds)[-int(SKILLS_PER_MESSAGE * len(skills))]
    note, odds, right_odds = fit_each(list(recall_rankings(reranker)))
    cut = np.quantile(right_odds, 1 - NOTES_KEPT)
    note[-1] += logit(0.15) - cut
    print(f"recall: keeps {NOTES_KEPT:.0%} of the right notes, {np.mean(odds >= cut):.1%} of all")

    pages = list(click_rankings(encoder))
    click = fit_choice("click", pages)

    weights = {
        "entry": entry,
        "skill": skill,
        "recall": note,
        "room": fit_choice("room", list(room_rankings(encoder))),
        "click": click,
        "sure": fit_sureness(pages, click),
    }
    stored = {name: [round(float(w), 3) for w in each] for name, each in weights.items()}
    (HERE / "signs.json").write_text(json.dumps(stored) + "\n", encoding="utf-8")
