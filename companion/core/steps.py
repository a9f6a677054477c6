"""What a procedure can ask for: a choice, several choices, a random draw, a number or some text."""

import re
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Generic, Literal, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from companion.core.errors import Impossible, Refusal, Unfit
from companion.core.names import LONGEST_NAME, clean, fold, listed, matches, printable, unknown
from companion.core.state import Data

T = TypeVar("T")
Die = Callable[[int], int]
Key = tuple[str, str, int]
Procedure = Generator["Step[Any]", object, T]
UNLISTED = 9
MOST = 1_000_000
NONE = "none"
FIRST = "the first listed"


class Answer(Data, frozen=True, kw_only=True):
    """What a step was given: dice `faces`, or `keys`, which are ids or typed text.

    `by` is empty if the player gave it. `says`, `dice`, `mods` and `need` only explain it afterwards.
    """

    step: str = ""
    who: str = ""
    nth: int = 0
    faces: tuple[int, ...] = ()
    keys: tuple[str, ...] = ()
    by: Literal["", "app", "count", "default"] = ""
    says: str = ""
    dice: str = ""
    mods: tuple[tuple[str, int], ...] = ()
    need: str = ""

    @property
    def key(self) -> Key:
        return self.step, self.who, self.nth


class _Manner(Struct, kw_only=True):
    quiet: bool = False
    hint: str = ""
    explain: Callable[[], str] | None = None
    rule: str = ""
    who: str = ""


class Step(_Manner, Generic[T]):
    """One thing that a procedure needs. `name` is its word in action lines, and `ask` its prompt.

    The app takes a `quiet` step's default unless the player asks to see it. `hint` is shown with
    the prompt, and `rule` names its page in the lookup. `who` tells apart askings of one step.
    `explain` gives a hint that takes work, and is called only when there is a player to tell.
    """

    name: str
    ask: str

    def __iter__(self) -> Procedure[T]:
        return cast(T, (yield self))

    @property
    def needs(self) -> str:
        return self.explain() if self.explain else self.hint

    def parse(self, text: str) -> Answer:
        raise NotImplementedError

    def take(self, typed: list[str]) -> Answer | None:
        """Use up the next of the answers that a line gave for this step."""
        return self.parse(typed.pop(0))

    def accept(self, answer: Answer) -> tuple[T, Answer, Sequence[str]]:
        """What the answer means, the answer as the log explains it, and the rules that it breaks."""
        raise NotImplementedError

    def usual(self) -> Answer | None:
        return None

    def plainly(self) -> tuple[T] | None:
        """What the default means, if that can be told without the work of accepting it."""
        return None

    def at_random(self, die: Die) -> Answer | None:
        return None

    @property
    def moot(self) -> bool:
        """Whether there is nothing to decide."""
        return False

    def wanted(self) -> str:
        """What a line that leaves this step out should add."""
        return self.hint


class Option(Struct, frozen=True):
    """How one choice is shown and named. `barred` is the rule that choosing it would break.

    Lower ranks are listed and matched first; from UNLISTED up, an option is only found by typing.
    `explain` gives a detail that reads more of the campaign, and is called only when options are listed.
    """

    label: str
    detail: str = ""
    aliases: Sequence[str] = ()
    barred: str = ""
    rank: int = 0
    page: str = ""
    explain: Callable[[], str] | None = None


def by_name(thing: object) -> Option:
    """The option for a word, or for anything with a name and perhaps a text and aliases."""
    name = getattr(thing, "name", None) or str(thing)
    return Option(name, getattr(thing, "text", ""), getattr(thing, "aliases", ()))


V = TypeVar("V")
OTHER = "?"


class Among(Step[T], Generic[T, V]):
    """A step answered from things by their keys. The log keeps the keys, so they must be stable.

    `other` makes a thing out of text that names none. `browse` shows a catalogue, with the card
    as it would be. `noun` is what refusals call the things.
    """

    among: Mapping[str, V]
    describe: Callable[[V], Option] = by_name
    other: Callable[[str], V] | None = None
    noun: str = ""
    browse: bool = False
    sheet: "Sequence[Among[Any, Any]]" = ()

    def options(self) -> list[tuple[str, Option]]:
        described = [(key, self.describe(thing)) for key, thing in self.among.items()]
        described = [(key, replace(o, detail=o.explain()) if o.explain else o) for key, o in described]
        return sorted(described, key=lambda pair: pair[1].rank)

    def find(self, text: str, options: list[tuple[str, Option]], *, whole: bool = False) -> str | None:
        """The key that the text names. A whole name wins at any rank."""
        ranks = sorted({option.rank for _, option in options})
        for exact in (True,) if whole or text.strip().isdigit() else (True, False):
            for rank in ranks:
                level = [pair for pair in options if pair[1].rank == rank]
                found = matches(text, level, lambda pair: (pair[1].label,), whole=exact) or matches(
                    text, level, lambda pair: pair[1].aliases, whole=exact
                )
                if len(found) > 1 and len({option.label for _, option in found}) > 1:
                    raise Refusal(f'"{text}" could be {listed(option.label for _, option in found)}.')
                if found:
                    return found[0][0]
            if text in self.among:
                return text
        return None

    def key_for(self, text: str, options: list[tuple[str, Option]]) -> str:
        text = clean(text, 4 * LONGEST_NAME)
        if (key := self.find(text, options)) is not None:
            return key
        if self.other and text:
            return OTHER + clean(text)
        raise self.unknown(text)

    def unknown(self, text: str) -> Refusal:
        labels = [option.label for _, option in self.options() if option.rank < UNLISTED]
        return unknown(self.noun or self.name, text, labels)

    def thing(self, key: str) -> tuple[V, Option]:
        if key in self.among:
            thing = self.among[key]
            return thing, self.describe(thing)
        if self.other and key.startswith(OTHER):
            return self.other(key[1:]), Option(key[1:])
        raise Impossible(f"The {self.noun or self.name} that it names is not there.")

    def wanted(self) -> str:
        labels = [o.label for _, o in self.options() if o.rank < UNLISTED and not o.barred]
        return f"Choose {listed(labels)}." if labels else "There is nothing to choose from."


class Choose(Among[T, T]):
    """One of several things. `default` is a key. The app's list opens on `likely`, a key or FIRST, if given."""

    default: str | None = None
    likely: str = ""

    def parse(self, text: str) -> Answer:
        return Answer(keys=(self.key_for(text, self.options()),))

    def accept(self, answer: Answer) -> tuple[T, Answer, Sequence[str]]:
        if len(answer.keys) != 1:
            raise Unfit
        key = answer.keys[0]
        if self.default == NONE and key not in self.among and not key.startswith(OTHER):
            raise Unfit
        thing, option = self.thing(key)
        if answer.says != option.label:
            answer = replace(answer, says=option.label)
        return thing, answer, (option.barred,) if option.barred else ()

    def usual(self) -> Answer | None:
        key = next(iter(self.among)) if self.moot else self.default
        return None if key is None else Answer(keys=(key,), by="default")

    def plainly(self) -> tuple[T] | None:
        if (key := self.default) is None or key not in self.among or self.describe(self.among[key]).barred:
            return None
        return (self.among[key],)

    @property
    def moot(self) -> bool:
        return not self.other and len(self.among) == 1


class ChooseMany(Among[list[T], T]):
    """Any number of things, between `least` and `most`. With `repeat`, one may be taken again.

    Where there is `usually_one`, the app takes the first that is chosen as the whole answer.
    """

    default: Sequence[str] | None = ()
    least: int = 0
    most: int = 200
    repeat: bool = False
    usually_one: bool = False

    def parse(self, text: str) -> Answer:
        options = self.options()
        if (key := self.find(text, options, whole=True)) is not None and (
            "," not in text or "," in dict(options)[key].label
        ):
            return self.chosen([key])
        if fold(text) in ("", NONE, "no", "nobody", "-"):
            return self.chosen([])
        if fold(text) == "all":
            return self.chosen([key for key, option in options if not option.rank and not option.barred])
        parts = [part for part in text.split(",") if part.strip()]
        self._check(len(parts) if self.repeat else min(len(parts), self.most))
        return self.chosen([self.key_for(part, options) for part in parts])

    def chosen(self, keys: Sequence[str]) -> Answer:
        keys = keys if self.repeat else list(dict.fromkeys(keys))
        self._check(len(keys))
        return Answer(keys=tuple(keys))

    def _check(self, count: int) -> None:
        if count < self.least:
            raise Refusal(f"{self.ask.rstrip('?.')}: choose at least {self.least}.")
        if count > self.most:
            raise Refusal(f"{self.ask.rstrip('?.')}: choose at most {self.most}.")

    def accept(self, answer: Answer) -> tuple[list[T], Answer, Sequence[str]]:
        # After a correction, those who are no longer there are simply left out.
        found = [self.thing(key) for key in answer.keys if key in self.among or key.startswith(OTHER)]
        if len(found) < min(self.least, len(answer.keys)) and not found:
            self.thing(answer.keys[0])
        if not self.least <= len(found) <= self.most:
            raise Unfit
        says = ", ".join([option.label for _, option in found]) or NONE
        barred = [option.barred for _, option in found if option.barred]
        return [thing for thing, _ in found], answer if answer.says == says else replace(answer, says=says), barred

    def usual(self) -> Answer | None:
        if self.default is None or len(self.default) < self.least:
            return None
        return Answer(keys=tuple(self.default), by="default")

    def plainly(self) -> tuple[list[T]] | None:
        return ([],) if self.default == () and not self.least else None

    @property
    def moot(self) -> bool:
        return not self.among and not self.other


class Draw(ChooseMany[T]):
    """`least` things at random. Naming them records a draw that was made at the table."""

    def accept(self, answer: Answer) -> tuple[list[T], Answer, Sequence[str]]:
        if len(answer.keys) != self.least or any(key not in self.among for key in answer.keys):
            raise Unfit
        return ChooseMany.accept(self, answer)

    def at_random(self, die: Die) -> Answer:
        left = list(self.among)
        return Answer(keys=tuple(left.pop(die(len(left)) - 1) for _ in range(self.least)), by="app")


class Typed(Step[T]):
    """Text that `read` turns into a value, or refuses."""

    read: Callable[[str], T]
    default: str | None = None

    def parse(self, text: str) -> Answer:
        self.read(text)
        return Answer(keys=(text,))

    def accept(self, answer: Answer) -> tuple[T, Answer, Sequence[str]]:
        if len(answer.keys) != 1:
            raise Unfit
        return self.read(answer.keys[0]), answer, ()

    def usual(self) -> Answer | None:
        return None if self.default is None else Answer(keys=(self.default,), by="default")

    def plainly(self) -> tuple[T] | None:
        return None if self.default is None else (self.read(self.default),)


def draw(name: str, ask: str, among: Mapping[str, T], count: int = 1, **more: Any) -> Draw[T]:
    count = min(count, len(among))
    return Draw(name, ask, among, least=count, most=count, default=None if count else (), **more)


def one_of(name: str, ask: str, words: Iterable[str], default: str | None = None, **more: Any) -> Choose[str]:
    return Choose(name, ask, {word: word for word in words}, default=default, **more)


def maybe(
    name: str,
    ask: str,
    among: Mapping[str, T],
    describe: Callable[[T], Option] = by_name,
    none: str = "None",
    **more: Any,
) -> Choose[T | None]:
    """One of the things or, by default, None."""
    nothing = Option(none, aliases=(NONE, "no", "nobody"))
    choices: dict[str, T | None] = {NONE: None, **among}
    return Choose(name, ask, choices, lambda t: nothing if t is None else describe(t), default=NONE, **more)


YES_NO = {"no": False, "yes": True}
_YES_NO = {
    True: Option("Yes", aliases=("y", "true", "on", "1")),
    False: Option("No", aliases=("n", "false", "off", "0")),
}


def confirm(name: str, ask: str, default: bool = False, **more: Any) -> Choose[bool]:
    return Choose(name, ask, YES_NO, _YES_NO.__getitem__, default="yes" if default else "no", **more)


def read_yes(name: str, text: str) -> bool:
    step = confirm(name, name)
    return step.accept(step.parse(text))[0]


@lru_cache(maxsize=512)
def read_number(name: str, text: str, low: int = 0, high: int = MOST) -> int:
    bare = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text.strip().replace("\u2212", "-"))
    if not re.fullmatch(r"[+-]?\d{1,12}", bare):
        raise Refusal(f'{name} takes a whole number, not "{printable(text[:30])}".')
    if not low <= int(bare) <= high:
        raise Refusal(f"{name} takes a number from {low} to {high}, not {int(bare)}.")
    return int(bare)


def number(name: str, ask: str, default: int | None = None, low: int = 0, high: int = MOST, **more: Any) -> Typed[int]:
    usual = None if default is None else str(default)
    return Typed(name, ask, lambda text: read_number(name, text, low, high), usual, **more)


def words(name: str, ask: str, default: str | None = None, longest: int = LONGEST_NAME, **more: Any) -> Typed[str]:
    """A name or other text. It can be empty only if its default is."""

    def read(text: str) -> str:
        if not (text := clean(text, longest)) and default != "":
            raise Refusal(f"{ask}: it cannot be empty.")
        return text

    return Typed(name, ask, read, default, **more)
