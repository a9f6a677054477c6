"""The driver: it runs an action's procedure, and finds an answer for each step."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from companion.core.actions import UNIT, Action
from companion.core.errors import Impossible, Paused, Refusal, Unfit, guarded
from companion.core.names import counted, listed
from companion.core.play import Play
from companion.core.reads import Fields, shortened, watched
from companion.core.records import Entry
from companion.core.repeat import Each, Once, Outcome, in_lockstep
from companion.core.rolls import Leftover, Thrown
from companion.core.ruleset import Ruleset
from companion.core.state import Campaign, Id, Todo
from companion.core.steps import Answer, Die, Key, Procedure, Step

_NESTING = Each, Outcome, Once


class Request(Struct, frozen=True):
    """An action to take. A step is answered from `typed` first, and then from `answers`.

    `allowed` holds the breaches to let through, or is None for all. `reask` steps are put to the
    player even if they have an answer or a default.
    """

    verb: str
    gang: Id = ""
    typed: Mapping[str, Sequence[str]] = {}
    answers: Sequence[Answer] = ()
    allowed: frozenset[str] | None = frozenset()
    reask: frozenset[Key] = frozenset()

    @classmethod
    def again(cls, entry: Entry) -> "Request":
        """The request that replays an entry. A breach passes, and is flagged."""
        return cls(entry.verb, entry.gang, answers=entry.spare + entry.answers, allowed=None)

    @classmethod
    def for_todo(cls, actions: Mapping[str, Action], todo: Todo) -> "Request":
        typed, answers = {name: [text] for name, text in todo.given.items()}, []
        if todo.subject:
            step, unit = actions[todo.verb].subject, todo.subject.partition("/")[0]
            answers = [Answer(step=step or UNIT, keys=(unit,))]
            if unit != todo.subject:
                answers.append(Answer(step="model", who=unit, keys=(todo.subject,)))
        return cls(todo.verb, todo.gang, typed, answers)


class Hand(Struct, frozen=True):
    """Who answers what a request leaves out. Dice are rolled with `die`, if there is one.

    `asks` says which steps that have a default are put to the player all the same. Unless it
    `traces`, steps that take their defaults are left out of what was met, and there are no notes.
    """

    die: Die | None = None
    asks: Literal["none", "most", "all"] = "none"
    traces: bool = True


REPLAY = Hand(traces=False)


class Met(NamedTuple):
    """A step that came up, and its answer."""

    step: Step[Any]
    answer: Answer


class Asked(Paused):
    """The procedure stopped at a step that the player must answer.

    `outlook` is the Outcome that the step begins, if it does. `known` are dice that still count.
    """

    def __init__(self, step: Step[Any], key: Key, running: "_Run", known: tuple[int, ...] = ()) -> None:
        self.step, self.key, self.known = step, key, known
        self.play, self.met, self.outlook = running.play, running.met, running.outlook
        self.warnings = running.warnings()

    def refusal(self, prefix: str = "") -> Refusal:
        """What a driver that cannot ask says instead."""
        step = self.step
        return Refusal(f"{step.ask.rstrip('?')}: give {prefix}{step.name}=. {step.wanted()}".strip())


class Result(NamedTuple):
    """A finished action. `notes` are for the player now, and are not recorded."""

    entry: Entry
    campaign: Campaign
    notes: list[str]
    met: list[Met]
    subject: Id


class _Run:
    def __init__(self, action: Action, play: Play, request: Request, hand: Hand) -> None:
        self.action, self.play, self.request, self.hand = action, play, request, hand
        self.typed = {name: list(texts) for name, texts in request.typed.items()}
        self.recorded = {(answer.step, answer.who, answer.nth): answer for answer in request.answers}
        self.seen: dict[tuple[str, str], int] = {}
        self.met: list[Met] = []
        self.spent: set[str] = set()
        self.outlook: Outcome[Any] | None = None
        self.own = f"{play.n}."
        self.before = play.campaign

    def drive(self, procedure: Procedure[Any]) -> object:
        value: object = None
        while True:
            try:
                step = procedure.send(value)
            except StopIteration as stop:
                return stop.value
            if isinstance(step, _NESTING):
                self.outlook = step if isinstance(step, Outcome) else None
                value = self.drive(in_lockstep(step, self.action.steps, self.spent))
                self.outlook = None
            else:
                value = self.answer(step)

    def answer(self, step: Step[Any]) -> object:
        # What this entry itself makes is named without its number, which another writer may yet take.
        name, who = step.name, (step.who or self.play.subject).removeprefix(self.own)
        self.seen[name, who] = nth = self.seen.get((name, who), -1) + 1
        key = name, who, nth
        earlier = self.recorded.pop(key, None)
        if not (earlier or self.hand.traces) and (plain := step.plainly()):
            return plain[0]
        if key in self.request.reask:
            raise Asked(step, key, self)
        answer = (step.take(typed) if (typed := self.typed.get(name)) else None) or earlier
        if answer and answer.by == "default":
            answer = step.usual()
        try:
            value, answer, barred = step.accept(answer or self.unanswered(step, key))
        except Unfit:
            known = step.kept(answer) if answer and isinstance(step, Thrown) else ()
            value, answer, barred = step.accept(self.unanswered(step, key, known))
        if answer.step != name or answer.who != who or answer.nth != nth:
            answer = replace(answer, step=name, who=who, nth=nth)
        self.met.append(Met(step, answer))
        if answer.dice:
            self.outlook = None
        for rule in barred:
            self.play.require(False, rule)
        return value

    def unanswered(self, step: Step[Any], key: Key, known: tuple[int, ...] = ()) -> Answer:
        if step.name not in self.action.steps:
            raise LookupError(f'The action "{self.action.verb}" does not declare the step "{step.name}".')
        die, asks = self.hand.die, self.hand.asks
        if asks == "none" or step.moot or (step.quiet and asks == "most"):
            if usual := step.usual():
                return usual
        if die and (rolled := step.at_random(die, known) if isinstance(step, Thrown) else step.at_random(die)):
            return rolled
        raise Asked(step, key, self, known)

    def warnings(self) -> list[str]:
        if not self.action.after:
            return []
        play = self.play
        first = [t.name for t in self.before.todos if t.gang == play.gang_id and t.verb in self.action.after]
        return [f"This could change with what is still to do: {listed(first, 'and')}."] if first else []

    def notes(self) -> list[str]:
        notes = self.warnings()
        for name, texts in self.typed.items():
            if texts and isinstance(texts[0], Leftover):
                raise Refusal(f"{name} has {counted(texts[0].count(',') + 1, 'face')} too many. Give one for each die.")
            notes += [f"{name}={text} was not needed." for text in texts]
        return notes


def run(
    game: Ruleset, actions: Mapping[str, Action], campaign: Campaign, n: int, request: Request, hand: Hand
) -> Result:
    """Take an action as entry `n`. Raises Refusal, or Asked if the hand cannot answer a step."""
    if (action := actions.get(request.verb)) is None:
        raise Impossible(f'The rules have no action "{request.verb}".')
    play = Play(game, campaign, n, request.gang, request.allowed)
    running = _Run(action, play, request, hand)
    if action.scope == "gang":
        play.gang_id = play.gang.id
    if procedure := action.run(play):
        running.drive(procedure)
    entry = Entry(
        n=n,
        verb=action.verb,
        gang=play.gang_id,
        title="; ".join(play.titles) or action.title,
        said=tuple(play.said),
        answers=tuple([met.answer for met in running.met if met.answer.by != "default"]),
        events=tuple(play.events),
        allowed=tuple(play.breaches),
        spare=tuple([answer for answer in running.recorded.values() if answer.by != "default"]),
    )
    return Result(entry, play.campaign, running.notes() if hand.traces else [], running.met, play.subject)


def reads_of(game: Ruleset, actions: Mapping[str, Action], campaign: Campaign, entry: Entry) -> Fields | None:
    """What an entry's rule reads of the campaign, or None if it does not run the same when watched."""
    read: Fields = {}
    with suppress(Refusal, Paused), guarded():
        again = run(game, actions, watched(campaign, read), entry.n, Request.again(entry), REPLAY).entry
        if (again.events, again.title, again.said) == (entry.events, entry.title, entry.said):
            return shortened(read, campaign)
    return None
