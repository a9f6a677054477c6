"""Finding pages as the player types: titles and aliases loosely, and bodies by their words."""

import re
from collections.abc import Iterable

from companion.core.names import LONGEST_NAME, fold, stem
from companion.reference.pages import Page

_ENOUGH = 5
_NEAR = 72
_MOST_NEAR = 40


def _body(page: Page) -> str:
    return " ".join((page.title, page.kind, page.text, *map(" ".join, page.grid))).casefold()


def _has_all(text: str, parts: Iterable[str]) -> bool:
    return all(part in text for part in parts)


class Index:
    """Pages of the `first` game come before other games' equal matches. A page that games share stands once."""

    def __init__(self, pages: Iterable[Page], first: str = "") -> None:
        self.first = first
        ordered = sorted(pages, key=lambda page: page.game != first)
        self.pages = list({(page.title, page.text): page for page in reversed(ordered)}.values())[::-1]
        self._names = [
            (f" {fold.__wrapped__(name)}", place, name is not page.title)
            for place, page in enumerate(self.pages)
            for name in (page.title, *page.aliases)
        ]

    def titled(self, title: str) -> Page | None:
        """The page with just this name, or else without what it has in brackets or after a colon."""
        for name in (title, re.split(r" ?[(:]", title)[0]):
            key = f" {fold(name)}"
            if found := [(alias, place) for known, place, alias in self._names if known == key]:
                return self.pages[min(found, key=lambda pair: (self.pages[pair[1]].game != self.first, pair))[1]]
        return None

    def search(self, query: str) -> list[Page]:
        """Best first. With nothing typed, every page."""
        if not (typed := fold(query[: 2 * LONGEST_NAME])):
            return self.pages
        scores = self._by_name(typed)
        if sum(self.pages[place].game == self.first or not self.first for place in scores) < _ENOUGH:
            whole = any(score < 1 for score in scores.values())
            scores = scores if whole else self._by_likeness(typed) | scores
        for place, score in self._by_body(typed).items():
            scores.setdefault(place, score)

        def order(place: int) -> tuple[int, bool, float, int]:
            page, score = self.pages[place], scores[place]
            return (score >= 4) + (score >= 6), page.game != self.first, score, len(page.title)

        return [self.pages[place] for place in sorted(scores, key=order)]

    def _by_name(self, typed: str) -> dict[int, float]:
        """0 for a whole name, 1 for its start, 2 for the starts of its words, and 3 for any part."""
        parts, scores = [f" {part}" for part in typed.split()], dict[int, float]()
        roots = [
            f" {root[:-1] if root.endswith(('y', 'f')) and len(root) > 3 else root}" for root in stem(typed).split()
        ] or parts
        joined = typed.replace(" ", "")
        for name, place, alias in self._names:
            if (roots[0] in name and _has_all(name, roots)) or (parts[0] in name and _has_all(name, parts)):
                score = 0.0 if stem(name) == stem(typed) else 1 if name.startswith(f" {typed}") else 2
            elif len(typed) > 2 and joined in name.replace(" ", ""):
                score = 3
            else:
                continue
            scores[place] = min(scores.get(place, 9), score + alias / 2)
        return scores

    def _by_likeness(self, typed: str) -> dict[int, float]:
        """From 4 to 5, for a name, or a stretch of one, that is nearly what was typed."""
        if len(typed) < 4:
            return {}
        from rapidfuzz import fuzz, process

        size, scores = len(typed.split()), dict[int, float]()
        stretches: list[tuple[str, int, float]] = []
        for name, place, _ in self._names:
            words = name.split()
            stretches.append((name[1:], place, 0))
            if len(words) > size:
                stretches += [(" ".join(words[i : i + size]), place, 0.1) for i in range(len(words) - size + 1)]
            if len(name) > len(typed) + 3:
                stretches.append((name[1 : len(typed) + 1], place, 0.15))
        texts = [text for text, _, _ in stretches]
        for _, ratio, at in process.extract(typed, texts, scorer=fuzz.ratio, score_cutoff=_NEAR, limit=_MOST_NEAR):
            _, place, cost = stretches[at]
            scores[place] = min(scores.get(place, 9), 5 - ratio / 100 + cost)
        return scores

    def _by_body(self, typed: str) -> dict[int, float]:
        """6 for the words in a row, and 7 for all of them anywhere."""
        if len(typed) < 3:
            return {}
        parts = typed.split()
        starts = [re.compile(rf"(?<!\w){re.escape(part)}") for part in parts]
        return {
            place: 6 if typed in body else 7
            for place, body in enumerate(map(_body, self.pages))
            if parts[0] in body and _has_all(body, parts) and all(start.search(body) for start in starts)
        }
