"""Whether the model, which knows only English, can read a text."""

import re
from collections.abc import Callable, Sequence

from sayso.decider.language.errors import ModelError

_MAX_WORDS = 400

# Code, paths, addresses and quotations say nothing of the language around them.
_NOT_PROSE = re.compile(
    r"""```.*?```|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|(?<!\w)['‘]\w[^'’\n]*['’](?!\w)""", re.DOTALL
)
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_PUNCTUATION = ".,:;!?¿¡()[]*«»„“”\"'"
_PAST_LATIN = re.compile(r"[^\x00-\u024f\u1e00-\u1eff]")

_ENGLISH_WORDS = """
the and of to it you your that this with for not are be been have has had but from at by or if
they there what which when can could would should all any now out up new did does we our its than
is was i'm i've i'll it's don't didn't can't couldn't isn't won't ok how who why where what's
please thanks
"""
# Short everyday words of other languages, most of which the model's vocabulary also spells whole.
_FOREIGN_WORDS = """
der die das und ist nicht ich ein eine den dem mit auf für von zu sie sind wurde kein keine bitte
aber auch noch im bei nach alle habe wird le la les des du un une et est pas je ne que qui dans
pour sur avec vous votre sont mais au aux ce cette il elle de en el los las una es por para con
del se su tu lo al pero sin hay ya está muy y di che non per sono della nel gli ho ma più è da os
um uma não foi em com na dos seu sua mas het een van niet ik zijn voor op te naar maar geen er
och att det som inte jag på är av har og ikke jeg til ett nie się jest że od po za je jsem ja ei
oli ve bir bu için ile yang dan tidak saya ini itu ke untuk sudah az egy nem și nu cu este ang ng
sa mga ya wa kwa depuis sans avant après aucun aucune été desde hasta antes hoy ahora hoje agora
oggi ora heute jetzt seit bis ohne
"""
_ENGLISH = frozenset(_ENGLISH_WORDS.split())
_FOREIGN = frozenset(_FOREIGN_WORDS.split())


def is_english(text: str, pieces: Callable[[str], int]) -> bool:
    """True unless the words speak against it, so that logs and a bare "Done." are read.

    `pieces` counts the model's tokens for a word.
    """
    prose = _NOT_PROSE.sub(" ", text)
    letters = "".join(filter(str.isalpha, prose)) or "".join(filter(str.isalpha, text))
    if len(_PAST_LATIN.findall(letters)) > 0.2 * len(letters):
        return False
    tokens = (token.strip(_PUNCTUATION) for token in prose.split())
    words = [token for token in tokens if _WORD.fullmatch(token)][-_MAX_WORDS:]
    english, foreign = _votes(words, pieces)
    return foreign <= english or foreign < (1 if english else 0.5)


def require_english(text: str, pieces: Callable[[str], int]) -> None:
    if not is_english(text, pieces):
        raise ModelError("unreadable-language", "The embedded model reads only English.")


def _votes(words: Sequence[str], pieces: Callable[[str], int]) -> tuple[float, float]:
    plains = [word.lower().replace("’", "'") for word in words]
    # Among foreign grammar, words such as "production" and "minutes" are just as foreign.
    borrowed = _ENGLISH.isdisjoint(plains) and any(len(w) > 2 and w in _FOREIGN for w in plains)
    english = foreign = 0.0
    for word, plain in zip(words, plains, strict=True):
        if plain in _ENGLISH:
            english += 1.5
        elif word.isupper() and len(word) < 6:  # an abbreviation
            continue
        elif plain in _FOREIGN:
            foreign += 1 if len(plain) > 2 else 0.7  # "de" and "la" are in names too
        elif not plain.isascii():
            foreign += 1 if word.islower() else 0.5  # a capital may be a name
        elif len(plain) < 4 or not plain.isalpha():
            continue
        elif (count := pieces(plain)) == 1:
            english += 0.25 if borrowed else 0.7
        elif plain.endswith(("ed", "ing")):
            english += 0.5
        elif not _is_compound(plain, pieces):
            foreign += 0.5 if count > 2 else 0.3  # jargon is spelt in pieces too
    return english, foreign


def _is_compound(word: str, pieces: Callable[[str], int]) -> bool:
    """Such as "screenshot" and "upload", which the vocabulary has only in halves."""
    cuts = [*range(4, len(word) - 2), *([2] if word.startswith(("up", "un")) else [])]
    return any(pieces(word[:cut]) == pieces(word[cut:]) == 1 for cut in cuts)
