"""Choosing what the dice log shows."""

from collections.abc import Callable, Iterable
from functools import partial

from companion.core.events import Added
from companion.core.names import fold
from companion.core.reads import subject_of
from companion.core.records import Entry
from companion.core.state import Id
from companion.tui.desk import Desk
from companion.tui.log_reading import Filter, Filtered, Sieve, Survey, battle_begun
from companion.tui.modes.mode import Question
from companion.tui.modes.picker import Item, Picker
from companion.tui.modes.progress import surveyed


def _about_unit(unit: Id) -> Sieve:
    def named(entry: Entry) -> Iterable[str]:
        for answer in entry.answers:
            yield from answer.keys if answer.step != "crew" else ()
        for event in entry.events:
            yield event.new.id if isinstance(event, Added) else getattr(event, "holder", "")
            yield subject_of(getattr(event, "key", ""))

    return lambda entry: any(id.partition("/")[0] == unit for id in named(entry))


def _of_battle(battle: Id) -> Sieve:
    """The battle and its aftermath: all that its gangs did until they started their next."""
    gangs: set[Id] = set()

    def sieve(entry: Entry) -> bool:
        if begun := battle_begun(entry):
            (gangs.update if begun.id == battle else gangs.difference_update)(begun.gangs)
        return entry.gang in gangs

    return sieve


def _of_kind(verb: str) -> Sieve:
    """One action's entries or, with no verb, all that have dice."""
    return lambda entry: entry.verb == verb if verb else bool(entry.rolls)


def _with_text(text: str) -> Sieve:
    words = fold(text).split()

    def sieve(entry: Entry) -> bool:
        # Whole entries would only crowd names out of the cache.
        folded = fold.__wrapped__(entry.text)
        return all(word in folded for word in words)

    return sieve


def _apply(desk: Desk, kind: str, chosen: Filter) -> None:
    others = desk.log.filtered.filters if desk.log.filtered else {}
    desk.log.filtered = Filtered(desk.session.timeline, others | {kind: chosen})
    desk.focus, desk.log.cursor = "log", None


def _choose(desk: Desk, kind: str, sieve: Callable[[str], Sieve], named: Iterable[tuple[str, str]]) -> None:
    items = [Item(name, partial(_apply, desk, kind, (name, partial(sieve, key)))) for name, key in named]
    desk.push(Picker(desk, f"Which {kind}?", items))


def choose_filter(desk: Desk) -> None:
    timeline, actions = desk.session.timeline, desk.session.actions

    def by_unit() -> None:
        selected, gang = desk.unit, desk.gang_id
        units = sorted(desk.session.campaign.units.values(), key=lambda u: (u is not selected, u.gang != gang))
        _choose(desk, desk.game.unit_noun, _about_unit, ((unit.name, unit.id) for unit in units))

    def by_battle(survey: Survey) -> None:
        begun = ((timeline.entry(n), id) for n, id in reversed(survey.battles.items()))
        _choose(
            desk, "battle", _of_battle, ((e.title.replace(" begins", ""), id) for e, id in begun if timeline.stands(e))
        )

    def by_kind(survey: Survey) -> None:
        kinds = {actions[verb].title if verb in actions else verb.capitalize(): verb for verb in survey.verbs}
        _choose(desk, "kind", _of_kind, [("Any with dice", ""), *kinds.items()])

    def by_text(text: str) -> None:
        _apply(desk, "text", (f'"{text}"', partial(_with_text, text)))

    items = [
        Item(f"By {desk.game.unit_noun}", by_unit),
        Item("By battle", partial(surveyed, desk, by_battle)),
        Item("By kind", partial(surveyed, desk, by_kind)),
        Item("By text", lambda: desk.push(Question(desk, "Entries that say", by_text))),
        Item("Show all", desk.log.show_all),
    ]
    desk.push(Picker(desk, "Filter the log", items, numbered=True))
