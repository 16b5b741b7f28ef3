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
from sayso.decider.language.chooser import by_index, plain, softmax, weigh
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
_CLEAR_LEAD = 0.55  # With a smaller share it has a twin, however well it fits.
_WIDEST_LEAD = 4.6
_SLIGHT = 0.3
_SYNONYM = 0.75
_NEGLIGIBLE = 0.15
_TELLING = 0.15  # A section that is less like a word than this does not tell twins apart.
_MAX_WORDS = 32
_UNLIKE = 0.25  # The likeness of words that have nothing to do with each other.


class Target:
    """The terms of a description, each weighed by how much it tells on this page."""

    def __init__(self, encoder: Encoder, text: str, title: str) -> None:
        self._encoder = encoder
        said = wording.words(text)[:_MAX_WORDS]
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

    def signs(self, page: Sequence[Element]) -> Vector:
        """A row for each element."""
        texts = {text for each in page for text in (each.wording, each.section)}
        found_in = {text: self._found_in(text) for text in texts}
        in_label = np.array([found_in[each.wording] for each in page])
        in_section = np.array([found_in[each.section] for each in page])
        found = np.maximum(in_label, np.where(in_section < _TELLING, 0, in_section))
        adds = (self.weights * (found - in_label)).max(axis=1)
        meanings = np.array([gist(self._encoder, each.label).meaning for each in page])
        sections = np.array([gist(self._encoder, each.section).meaning for each in page])
        both = meanings + sections * adds[:, None]
        placed = _at_position(page, self.position)
        columns = [
            both @ self.gist.meaning / np.linalg.norm(both, axis=1),
            (self.weights * in_label).max(axis=1) / 2,
            -_outdone(found * self.weights) / 2,
            -_outdone_by_twin(page, found * self.weights) / 2,
            adds / 2,
            found @ self.weights / self.weights.sum() / 2,
            [self._accounts_for(each.label) / 2 for each in page],
            [self._role_fit(each) / 4 for each in page],
            [-("disabled" in each.state) / 4 for each in page],
            [(number in placed) / 2 for number in range(len(page))],
        ]
        return np.column_stack(columns).astype(np.float32)

    def _role_fit(self, element: Element) -> float:
        if self.roles:
            return 1 if element.role in self.roles else -1
        return -0.5 if element.role in _FIELDS else 0

    def _accounts_for(self, label: str) -> float:
        """How much of the label the description has, by its words or their meaning."""
        likeness = (self.meanings @ gist(self._encoder, label).words.T).max(axis=0)
        own = frozenset().union(*self.terms)
        said = [not term.isdisjoint(own) for term in elements.terms(label)]
        return max(float(np.mean(said or [False])), float(_nearness(likeness).mean()))

    def _found_in(self, text: str) -> Vector:
        """For each term: 1 if the text has it or a synonym, and less for a word of like meaning."""
        if not text:
            return np.zeros(len(self.terms), dtype=np.float32)
        likeness = (self.meanings @ gist(self._encoder, text).words.T).max(axis=1)
        near = _nearness(likeness)
        found = [
            _match(term, _stems(text), nearly)
            for term, nearly in zip(self.terms, near, strict=True)
        ]
        return np.array(found, dtype=np.float32)


def click_signs(encoder: Encoder, state: Mapping[str, Any]) -> Vector | None:
    """A row for each element and a last one for none of them, unless the target says nothing."""
    target = Target(encoder, plain(state["target"]), plain(state["page"].get("title")))
    if not target.terms:
        return None
    page = [Element.described(plain(text)) for text in state["options"].values()]
    signs = np.pad(target.signs(page), (0, 1))
    signs[-1, -1] = 1
    return signs


def browser_click(encoder: Encoder, state: Mapping[str, Any]) -> dict[str, float]:
    require_english(plain(state["target"]), encoder.pieces)
    if (signs := click_signs(encoder, state)) is None:
        return dict.fromkeys(state["options"], 0.0) | {NONE: 1.0}
    scores = weigh("click", signs)[:-1]
    shares = softmax(dict(zip(state["options"], scores.tolist(), strict=True)))
    best = max(shares, key=shares.__getitem__)
    chance = by_index(weigh("sure", leader_signs(signs, scores)[None]))["0"]
    if shares[best] < _CLEAR_LEAD:
        chance = min(chance, shares[best])
    scale = min(chance / shares[best], (1 - chance) / (1 - shares[best] or 1))
    chances = {ref: share * scale for ref, share in shares.items()} | {best: chance}
    return chances | {NONE: max(1 - sum(chances.values()), 0)}


def leader_signs(signs: Vector, scores: Vector) -> Vector:
    """That the best element is meant, and not just the least bad: its lead, and its own signs."""
    best = scores.argmax()
    lead = scores[best] - np.logaddexp.reduce(np.delete(scores, best), initial=-np.inf)
    own = 4 * signs[best, :-1]
    return np.array([np.clip(lead, -_WIDEST_LEAD, _WIDEST_LEAD), *own, 1], dtype=np.float32)


def _match(term: Term, stems: Term, nearness: float) -> float:
    if shared := term & stems:
        return max(nearness, _SYNONYM) if all(map(elements.is_meaning, shared)) else 1
    return 0 if any(map(str.isdigit, term)) else nearness  # One number is no other.


def _nearness(likeness: Vector) -> Vector:
    return np.clip((likeness - _UNLIKE) / (1 - _UNLIKE), 0, 1)


def _outdone(found: Vector) -> Vector:
    """For each element, by how much another has more of the description and lacks none of it."""
    gains = found[None, :, :] - found[:, None, :]
    lead = np.where(gains.min(axis=2) > -_NEGLIGIBLE, gains.max(axis=2), 0)
    outdone: Vector = lead.max(axis=1)
    return outdone


def _outdone_by_twin(page: Sequence[Element], found: Vector) -> Vector:
    """It counts for more among many, or a hundred poor rows would outweigh the right one."""
    outdone = np.zeros(len(page), dtype=np.float32)
    for twins in _twins(page):
        outdone[twins] = _outdone(found[twins]) * np.log1p(len(twins))
    return outdone


def _twins(page: Sequence[Element]) -> list[list[int]]:
    twins = defaultdict(list)
    for number, element in enumerate(page):
        twins[element.role, element.label].append(number)
    return list(twins.values())


def _at_position(page: Sequence[Element], position: int | None) -> set[int]:
    """Of each set of twins, the one that "the second" or "the last" would mean."""
    if position is None:
        return set()
    return {each[position] for each in _twins(page) if len(each) > max(position, 1)}


@lru_cache(maxsize=1024)
def _stems(text: str) -> Term:
    return frozenset().union(*elements.terms(text))
