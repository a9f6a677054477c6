"""Matching what players type to the names of things."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Sequence
from functools import lru_cache
from itertools import count
from typing import TypeVar

from companion.core.errors import Refusal

T = TypeVar("T")

LONGEST_NAME = 60
LONGEST_TEXT = 2000
_MOST_LISTED = 12
# C0 and C1 controls, line separators, bidirectional overrides and lone surrogates.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def clean(text: str, longest: int = LONGEST_NAME) -> str:
    """Typed text as it is stored: composed, with single spaces, and safe to draw."""
    if len(text) > longest:
        raise Refusal(f"That is {len(text)} characters long. The limit is {longest}.")
    if found := _CONTROL.search(text.strip().replace("\t", " ")):
        raise Refusal(f"Text cannot hold a control character (U+{ord(found[0]):04X}).")
    return " ".join(unicodedata.normalize("NFC", text).split())


def printable(text: str) -> str:
    """Text from outside, with each control character turned into a space."""
    return _CONTROL.sub(" ", text)


@lru_cache(maxsize=8192)
def fold(text: str) -> str:
    """The text without letter case, accents or punctuation."""
    plain = text.casefold()
    if not plain.isascii():
        plain = re.sub("[\u0300-\u036f\u2019]", "", unicodedata.normalize("NFKD", plain))
    return " ".join(re.findall(r"[^\W_]+", plain.replace("'", ""))) or plain.strip()


@lru_cache(maxsize=8192)
def stem(text: str) -> str:
    """The folded text, cut back to what its singular and plural share, in British or American spelling."""
    return " ".join(map(_stem_word, fold(text).split()))


def _stem_word(word: str) -> str:
    if len(word) < 3:
        return word
    word = re.sub(r"(?<=...)our", "or", word)
    word = re.sub(r"men$", "man", word)
    word = re.sub(r"(ves|ve|fe)$", "f", word)
    word = re.sub(r"(?<=...)(ies|ie|y)$", "y", word)
    return re.sub(r"(?<=..)(uses|us|es|(?<!s)s|e|(?<=[bcl])i)$", "", word)


def _starts_words(typed: str, name: str) -> bool:
    words = name.split()
    return all(any(word.startswith(part) for word in words) for part in typed.split())


# From the closest kind of match to the loosest. The first that finds anything decides.
_LIKENESS: tuple[Callable[[str, str], bool], ...] = (
    lambda typed, name: typed == name,
    lambda typed, name: typed.casefold() == name.casefold(),
    lambda typed, name: fold(typed).replace(" ", "") == fold(name).replace(" ", ""),
    lambda typed, name: stem(typed) == stem(name),
    lambda typed, name: _starts_words(fold(typed), fold(name)) or f" {stem(typed)} " in f" {stem(name)} ",
    lambda typed, name: fold(typed) in fold(name),
)
_WHOLE = 4


def matches(typed: str, things: Iterable[T], names: Callable[[T], Iterable[str]], *, whole: bool = False) -> list[T]:
    """The things that the text names most closely. A whole name beats any part of one."""
    typed, named = typed.strip(), [(thing, tuple(names(thing))) for thing in things]
    for alike in _LIKENESS[: _WHOLE if whole else None] if typed else ():
        if found := [thing for thing, known in named if any(alike(typed, name) for name in known)]:
            return found
    return []


def narrow(typed: str, things: Iterable[T], names: Callable[[T], Iterable[str]]) -> list[T]:
    """Everything that the text could be the start or a part of, closest first: a list's filter.

    A thing's first name counts for more than its others.
    """
    if not (typed := typed.strip()):
        return list(things)
    ranked = []
    for thing in things:
        known = list(enumerate(names(thing)))
        ranks = (
            (i, at > 0, not fold(name).startswith(fold(typed)))
            for i, alike in enumerate(_LIKENESS)
            for at, name in known
            if alike(typed, name)
        )
        if (rank := next(ranks, None)) is not None:
            ranked.append((rank, thing))
    return [thing for _, thing in sorted(ranked, key=lambda pair: pair[0])]


def listed(names: Iterable[str], last: str = "or") -> str:
    """'A, B or C', cut short if the list is long."""
    shown = list(dict.fromkeys(names))
    if len(shown) > _MOST_LISTED:
        return f"{', '.join(shown[:_MOST_LISTED])} {last} {len(shown) - _MOST_LISTED} more"
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def counted(number: int, noun: str, plural: str = "") -> str:
    """'1 model', '2 models'."""
    return f"{number} {noun if abs(number) == 1 else plural or noun + 's'}"


def numbered(name: str, taken: Container[str]) -> str:
    """The name or, if it is among the folded names that are taken, the first of `name 2`, `name 3`... that is not."""
    names = (f"{name[: LONGEST_NAME - 4]} {n}" if n > 1 else name for n in count(1))
    return next(other for other in names if fold(other) not in taken)


def unknown(noun: str, typed: str, names: Sequence[str]) -> Refusal:
    """The refusal for a name that matches nothing, with the nearest one that would work."""
    from rapidfuzz import fuzz, process

    start = f'No {noun} "{printable(typed[:LONGEST_NAME])}".'
    if near := process.extractOne(typed, names, scorer=fuzz.WRatio, processor=fold, score_cutoff=70):
        return Refusal(f"{start} Did you mean {near[0]}?")
    return Refusal(f"{start} Choose {listed(names)}." if names else start)


def pick(noun: str, typed: str, names: Iterable[str]) -> str:
    """The one name that the text means."""
    known = list(names)
    found = matches(typed, known, lambda name: (name,))
    if len(found) > 1:
        raise Refusal(f'"{typed}" could be {listed(found)}.')
    if not found:
        raise unknown(noun, typed, known)
    return found[0]
