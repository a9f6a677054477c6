"""Starting an action from a key, a menu or the to-do list, and showing what came of it."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from companion.core.actions import UNIT, Action
from companion.core.agenda import next_with_todos, todos
from companion.core.errors import Refusal
from companion.core.events import Added, Clocked, Edited
from companion.core.names import listed
from companion.core.records import Entry
from companion.core.ruleset import Reminder
from companion.core.run import Request, Result
from companion.core.state import Gang, Id, Model, Todo, Unit
from companion.core.steps import Answer
from companion.tui import keymap
from companion.tui.desk import Desk
from companion.tui.dialogue import Dialogue
from companion.tui.modes.picker import Item, Picker
from companion.tui.modes.reader import Reader
from companion.tui.panes.log import entry_line
from companion.tui.text import Line, Span, paragraph


def request_on_selection(desk: Desk, action: Action) -> Request:
    """The marked units, or else the selected one, are the subject."""
    figure, answers = desk.figure, []
    marked = tuple(id for id in desk.marked if id in desk.campaign.units)
    if action.scope == "unit" and figure:
        unit = figure.id.partition("/")[0]
        several = marked and action.verb != "set"
        answers.append(Answer(step=UNIT, keys=marked if several else (unit,)))
        if isinstance(figure, Model) and not several:
            answers.append(Answer(step="model", who=unit, keys=(figure.id,)))
    elif marked and "for" in action.steps:
        answers.append(Answer(step="for", keys=marked))
    return Request(action.verb, desk.gang_id, answers=answers)


def take(desk: Desk, action: Action, thorough: bool = False) -> None:
    desk.past = 0
    if action.scope == "unit" and not desk.unit:
        raise Refusal(f"That needs a {desk.game.unit_noun}. Recruit one first.")
    begin(desk, request_on_selection(desk, action), thorough=thorough)


def begin(
    desk: Desk,
    request: Request,
    *,
    thorough: bool = False,
    then: Callable[[], None] | None = None,
    skip: Callable[[], None] | None = None,
) -> None:
    """Ask for whatever the request leaves out, save the result, and `then` go on."""
    desk.past = 0
    desk.session.log.refresh()
    seen = desk.session.campaign

    def save(result: Result) -> None:
        offered = _owed_now(desk)
        entry = desk.session.commit(result, seen)
        _show(desk, entry, [*result.notes, *_what_next(desk, entry, offered)])
        if then:
            then()

    def finish(result: Result) -> None:
        if desk.session.actions[request.verb].preview:
            return desk.push(
                Reader(desk, f"Preview: {result.entry.title}", partial(_preview, result), accept=partial(save, result))
            )
        save(result)

    dialogue = Dialogue(desk, request, seen, desk.session.timeline.next_n, finish, "all" if thorough else "most")
    dialogue.skip = ("leave for later", skip) if skip else None
    dialogue.go()


def _owed_now(desk: Desk) -> list[str]:
    return [r.offer.name for r in desk.reminders if r.now and r.offer and r.offer.kind == "owed"]


def _what_next(desk: Desk, entry: Entry, offered: list[str]) -> list[str]:
    """The phase never refuses anything, but the player is told what moving on has left behind."""
    if any(isinstance(event, Clocked) for event in entry.events):
        left = [name for name in offered if name not in _owed_now(desk)]
        return [f"Not rolled: {listed(left, 'and')}."] * bool(left)
    ended = any(isinstance(event, Edited) and event.fate == "ended" for event in entry.events)
    if ended and todos(desk.campaign, desk.gang_id) and not desk.campaign.open_battle(desk.gang_id):
        return [f"{keymap.key_for(desk, 'todo')} walks through what is to do."]
    return []


def _preview(result: Result, width: int) -> list[Line]:
    lines = [line for said in (*result.entry.said, *result.notes) for line in paragraph(said, width, indent=2)]
    return lines + [line for rule in result.entry.allowed for line in paragraph(f"! {rule}", width, "now", 2)]


def _show(desk: Desk, entry: Entry, notes: Sequence[str]) -> None:
    brief = replace(entry, said=entry.said[:1]) if desk.session.actions[entry.verb].preview else entry
    desk.message = [*entry_line(brief), *(Span(f"  {note}", "now") for note in notes)]
    desk.log.cursor = None
    desk.marked.clear()
    for new in (event.new for event in entry.events if isinstance(event, Added)):
        if isinstance(new, Gang):
            return desk.switch(new.id)
        elif isinstance(new, Unit) and new.gang == desk.gang_id:
            desk.select(new.id)


def undo(desk: Desk) -> None:
    entry = desk.session.undo(watching=True)
    desk.past, desk.message = 0, [Span(f"Undid {entry.n}  ", "now"), Span(entry.text)]


def redo(desk: Desk) -> None:
    entry = desk.session.redo()
    desk.past, desk.message = 0, [Span(f"Redid {entry.n}  ", "now"), *entry_line(entry)]


def take_offer(desk: Desk, offer: Todo, passed: frozenset[Id] = frozenset()) -> None:
    """A to-do leads on to the next, so that the list is one pass."""
    if offer.subject:
        desk.select(offer.subject.partition("/")[0])
    fighting = desk.session.campaign.open_battle(offer.gang) is not None
    walking = offer.id and not fighting
    onward = partial(_walk, desk, offer.kind == "waits", passed | {offer.id}) if walking else None
    then = onward or partial(_name_next, desk, fighting)
    begin(desk, Request.for_todo(desk.session.actions, offer), then=then, skip=onward)


def _due(desk: Desk) -> list[Reminder]:
    return [r for r in desk.reminders if r.offer and r.ticked is None and (r.now or r.offer.id)]


def _name_next(desk: Desk, was_fighting: bool) -> None:
    """In a battle, what is owed may have to wait for its moment, so it is named and not begun.

    The end of a battle has a note of its own.
    """
    fighting = desk.campaign.open_battle(desk.gang_id)
    due = [r.offer for r in _due(desk) if r.offer and (fighting or r.offer.id)]
    if any(offer.id for offer in due) and (fighting or not was_fighting):
        whose = "" if due[0].gang == desk.gang_id else f" ({desk.campaign.gangs[due[0].gang].name})"
        _add_note(desk, f"{keymap.key_for(desk, 'todo')}: {due[0].name}{whose}")


def _walk(desk: Desk, waiting: bool, passed: frozenset[Id]) -> None:
    left = [
        t for t in todos(desk.session.campaign, desk.gang_id) if t.id not in passed and (waiting or t.kind != "waits")
    ]
    if left:
        return take_offer(desk, left[0], passed)
    campaign, battle = desk.campaign, desk.campaign.last_battle(desk.gang_id)
    others = [
        campaign.gangs[g].name for g in (battle.gangs if battle else ()) if g != desk.gang_id and todos(campaign, g)
    ]
    ending = f"Still to do for {listed(others, 'and')}: {keymap.key_for(desk, 'switch')} switches." if others else ""
    later = len([todo for todo in todos(campaign, desk.gang_id) if todo.id in passed])
    _add_note(desk, f"That ends the to-do list{f', with {later} left for later' * bool(later)}. {ending}")


def _add_note(desk: Desk, text: str) -> None:
    desk.message.append(Span("  " * bool(desk.message) + text, "now"))


def next_todo(desk: Desk) -> None:
    desk.past = 0
    offered = _due(desk) or [r for r in desk.reminders if r.offer and r.ticked is None]
    if not offered:
        if not (other := next_with_todos(desk.campaign, desk.gang_id)):
            raise Refusal("Nothing is due.")
        desk.switch(other.id)
        return next_todo(desk)
    offers = [(reminder.text, reminder.offer) for reminder in offered if reminder.offer]
    if len(offers) == 1 or not desk.campaign.open_battle(desk.gang_id):
        return take_offer(desk, next((offer for _, offer in offers if offer.id), offers[0][1]))
    items = [Item(text, partial(take_offer, desk, offer)) for text, offer in offers]
    desk.push(Picker(desk, "What is due", items, numbered=True))
