"""Keyword search: BM25 over word stems, by SQLite's FTS5, in memory."""

import re
import sqlite3
import unicodedata
import weakref

from sayso.core.text import clip_middle

_MAX_QUERY_CHARS = 4_000
_MAX_TERMS = 100

_WORD = re.compile(r"[^\W_]+")
# Scripts that put no spaces between words, or particles on them, are searched by letter pairs.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]{2,}")
_COMMON_WORDS = """
a about again all also am an and any are as at be been but by can could d did do does don for from
had has have he her here him his how i if in into is it its just let ll m me my no not now of ok
okay on or our please re s she should so some t than thank thanks that the their them then there
these they this those to too up us ve was we were what when where which who why will with would
yes you your
"""
_COMMON = frozenset(_COMMON_WORDS.split())


class KeywordIndex:
    """A cache, whatever database holds the texts. One thread may use it at a time."""

    def __init__(self) -> None:
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute(
            "CREATE VIRTUAL TABLE texts USING "
            "fts5(words, content='', tokenize='porter unicode61 remove_diacritics 2')"
        )
        weakref.finalize(self, self._db.close)

    def add(self, number: int, text: str) -> None:
        self._db.execute("INSERT INTO texts(rowid, words) VALUES (?, ?)", (number, _folded(text)))

    def remove(self, number: int, text: str) -> None:
        """It keeps no texts, so it needs the one that was added."""
        removal = "INSERT INTO texts(texts, rowid, words) VALUES ('delete', ?, ?)"
        self._db.execute(removal, (number, _folded(text)))

    def search(self, query: str, limit: int) -> list[int]:
        """The best matches of any word of `query`; among equals, the highest number first."""
        words = _WORD.findall(_folded(clip_middle(query, _MAX_QUERY_CHARS)))
        terms = [word for word in dict.fromkeys(words) if word not in _COMMON]
        if len(terms) > _MAX_TERMS:  # A pasted log has its question before it or after it.
            del terms[_MAX_TERMS // 2 : -_MAX_TERMS // 2]
        if not terms:
            return []
        best = "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rank, rowid DESC LIMIT ?"
        any_term = " OR ".join(f'"{term}"' for term in terms)
        return [number for (number,) in self._db.execute(best, (any_term, limit))]


def _folded(text: str) -> str:
    return _UNSPACED.sub(_pairs, unicodedata.normalize("NFKC", text).casefold())


def _pairs(run: re.Match[str]) -> str:
    return f" {' '.join(run[0][at : at + 2] for at in range(len(run[0]) - 1))} "
