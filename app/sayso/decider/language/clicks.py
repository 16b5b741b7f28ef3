"""browserClick: which element of a page a description means, if any.

An element fits when its label and section account for the description's words. Twins, such as
the "Delete" of each row, come out level unless the rest of the description tells them apart.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from sayso.decider import elements, wording
from sayso.decider.elements import Element
from sayso.decider.language.chooser import plain, softmax, weigh
from sayso.decider.language.encoder import Encoder, Vector
from sayso.decider.language.english import require_english
from sayso.decider.language.gists import gist
from sayso.decider.wire import NONE

Term = frozenset[str]

_FIELDS = {"textbox", "searchbox", "combobox", "spinbutton"}
_TOGGLES = {"checkbox", "switch", "menuitemcheckbox"}
_LISTS = {"combobox", "listbox"}
_ROLES_BY_WORD = {
    "button": {"button"},
    "link": {"link"},
    "tab": {"tab"},
    "slider": {"slider"},
    "radio": {"radio"},
    "box": _FIELDS | _TOGGLES,
    **dict.fromkeys(("field", "input", "textbox", "type", "enter", "bar"), _FIELDS),
    **dict.fromkeys(("checkbox", "tick", "untick", "uncheck", "toggle"), _TOGGLES),
    **dict.fromkeys(("dropdown", "picker", "selector"), _LISTS),
}
_EMPTY_WORDS = {"click", "press", "tap", "hit", "go", "icon", "thing", "something", "here", "one"}
_POSITIONS = {"first": 0, "top": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}
_SLIGHT = 0.3
_UNLIKE = 0.25  # The likeness of words that have nothing to do with each other.


class Target:
    """The terms of a description, each weighed by how much it tells on this page."""

    def __init__(self, encoder: Encoder, text: str, title: str) -> None:
        self._encoder = encoder
        said = wording.words(text)
        self.roles = set().union(*(_ROLES_BY_WORD.get(word, ()) for word in said))
        self.position = next((_POSITIONS[word] for word in said if word in _POSITIONS), None)
        words = [word for word in said if word not in _EMPTY_WORDS]
        self.gist = gist(encoder, " ".join(words))
        self.terms = elements.terms(" ".join(words))
        spelt = [" ".join(w for w in words if wording.stem(w) in term) for term in self.terms]
        self.meanings = np.array([gist(encoder, word).meaning for word in spelt or [""]])
        # "The pizza video" on a page of videos is about pizza, and "button" is no label.
        is_slight = [
            word in _ROLES_BY_WORD or word in _POSITIONS or term <= _stems(title)
            for word, term in zip(spelt, self.terms, strict=True)
        ]
        self.weights = np.where(is_slight, _SLIGHT, 1)

    def signs(self, element: Element, is_at_position: bool) -> list[float]:
        label = gist(self._encoder, element.label)
        section = gist(self._encoder, element.section)
        in_label = self._found_in(f"{element.label} {element.value}".strip())
        in_section = self._found_in(element.section)
        found, total = np.maximum(in_label, in_section), self.weights.sum()
        adds = self.weights * (found - in_label)
        said = [
            not term.isdisjoint(frozenset().union(*self.terms)) for term in _terms(element.label)
        ]
        both = label.meaning + section.meaning * adds.max()
        return [
            self.gist.meaning @ label.meaning,
            self.gist.meaning @ both / np.linalg.norm(both),
            self.gist.topics @ label.topics / 3,
            np.mean(said or [0]) / 2,
            (self.weights * in_label).max() / 2,
            self.weights @ in_label / total / 2,
            self.weights @ found / total / 2,
            (self.weights @ found / total) ** 3 / 2,
            adds.max() / 2,
            adds.max() * (self.weights * in_label).max() / 2,
            (1 if element.role in self.roles else -1) / 4 if self.roles else 0,
            is_at_position / 2,
        ]

    def _found_in(self, text: str) -> Vector:
        """For each term: 1 if the text has it or a synonym, and less for a word of like meaning."""
        if not text:
            return np.zeros(len(self.terms), dtype=np.float32)
        likeness = (self.meanings @ gist(self._encoder, text).words.T).max(axis=1)
        near = np.clip((likeness - _UNLIKE) / (1 - _UNLIKE), 0, 1)
        found = [
            1 if term & _stems(text) else 0 if any(map(str.isdigit, term)) else nearly
            for term, nearly in zip(self.terms, near, strict=True)
        ]
        return np.array(found, dtype=np.float32)


def click_signs(encoder: Encoder, state: Mapping[str, Any]) -> Vector | None:
    """A row for each element and a last one for none of them, unless the target says nothing."""
    target = Target(encoder, plain(state["target"]), plain(state["page"].get("title")))
    if not target.terms:
        return None
    page = [Element.described(plain(text)) for text in state["options"].values()]
    placed = _at_position(page, target.position)
    rows = [[*target.signs(element, n in placed), 0] for n, element in enumerate(page)]
    return np.array([*rows, [0] * (len(rows[0]) - 1) + [1]], dtype=np.float32)


def browser_click(encoder: Encoder, state: Mapping[str, Any]) -> dict[str, float]:
    require_english(plain(state["target"]), encoder.pieces)
    if (signs := click_signs(encoder, state)) is None:
        return dict.fromkeys(state["options"], 0.0) | {NONE: 1.0}
    scores = weigh("click", signs)
    return softmax(dict(zip((*state["options"], NONE), scores.tolist(), strict=True)))


def _at_position(page: Sequence[Element], position: int | None) -> set[int]:
    """Of each set of twins, the one that "the second" or "the last" would mean."""
    if position is None:
        return set()
    twins = defaultdict(list)
    for number, element in enumerate(page):
        twins[element.role, element.label].append(number)
    return {each[position] for each in twins.values() if len(each) > max(position, 1)}


@lru_cache(maxsize=1024)
def _terms(text: str) -> tuple[Term, ...]:
    return tuple(elements.terms(text))


@lru_cache(maxsize=1024)
def _stems(text: str) -> Term:
    return frozenset().union(*_terms(text))
