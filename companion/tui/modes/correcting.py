"""Correcting the log from the app: choose an entry, answer again, see what would change, and accept."""

from functools import partial
from time import monotonic

from msgspec.structs import replace

from companion.core.actions import Action
from companion.core.correction import Rework
from companion.core.errors import Breach, Refusal
from companion.core.records import Entry
from companion.core.run import Asked, Hand, Met, Request, Result, run
from companion.core.steps import Key
from companion.session.commands import without_dice
from companion.session.session import die
from companion.tui import keymap
from companion.tui.desk import Desk
from companion.tui.dialogue import Dialogue
from companion.tui.modes.picker import Item, Picker
from companion.tui.modes.progress import Progress
from companion.tui.modes.prompts import answer_item, changeable
from companion.tui.modes.reader import Reader
from companion.tui.pages.entry import correction_lines
from companion.tui.panes.log import entry_line

_RECENT = 100
_AT_ONCE = 100
_BETWEEN_REPAINTS = 0.3


class _Latest(Picker):
    def matching(self, text: str) -> list[Item]:
        """The latest match comes first, and not the closest."""
        found = {id(item) for item in super().matching(text)}
        return [item for item in self.items if id(item) in found]


def choose_entry(desk: Desk) -> None:
    """The entry that is selected in the log or, from elsewhere, one of the latest."""
    timeline = desk.session.timeline
    if desk.focus == "log" and (entry := desk.log.selected(timeline)):
        return correct(desk, entry)
    recent = [e for e in reversed(timeline.entries[-_RECENT:]) if timeline.stands(e) and e.answers and not e.corrects]
    if not recent:
        raise Refusal("There is nothing to correct yet.")
    items = [Item(e.title, partial(correct, desk, e), aliases=e.said, line=partial(entry_line, e)) for e in recent]
    hint = f"For an older entry, go to the log with {keymap.key_for(desk, 'log')}."
    desk.push(_Latest(desk, "Correct which entry?", items, numbered=True, hint=hint))


def _steps_of(desk: Desk, rework: Rework) -> list[Met]:
    request = Request.again(rework.target)
    try:
        return changeable(run(desk.game, rework.actions, rework.campaign, rework.target.n, request, Hand()).met)
    except Asked as asked:
        return changeable(asked.met)


def correct(desk: Desk, entry: Entry) -> None:
    """An entry with one roll goes straight to it. Tab there reaches its choices."""
    rework = desk.session.rework("fix", entry.n)
    steps = sorted(
        _steps_of(desk, rework), key=lambda met: (not met.answer.dice, met.answer.by == "default", met.step.quiet)
    )
    if not steps:
        raise Refusal(f"Entry {entry.n} has no dice or choices. It can be struck.")

    def ask(key: Key) -> None:
        request = replace(Request.again(entry), allowed=frozenset(entry.allowed), reask=frozenset({key}))
        _ask(desk, rework, request, f"Correcting entry {entry.n}: {entry.title}")

    if len(steps) == 1 or sum(bool(met.answer.dice) for met in steps) == 1 == len(
        [a for a in entry.answers if a.step != "unit"]
    ):
        return ask(steps[0].answer.key)
    items = [answer_item(met, ask) for met in steps]
    desk.push(Picker(desk, "Correct what?", items, numbered=True, hint=f"Entry {entry.n}: {entry.title}"))


def roll_again(desk: Desk, entry: Entry) -> None:
    rework = desk.session.rework("fix", entry.n)
    rework.requests[entry.n] = without_dice(Request.again(entry))
    work(desk, rework, first=Hand(die))


def strike_selected(desk: Desk) -> None:
    if entry := desk.log.selected(desk.session.timeline):
        work(desk, desk.session.rework("fix" if entry.status == "struck" else "strike", entry.n))


def insert(desk: Desk, entry: Entry) -> None:
    rework = desk.session.rework("insert", entry.n)
    then = rework.campaign
    gang = desk.gang_id if desk.gang_id in then.gangs else next(iter(then.gangs), "")

    def applied(action: Action) -> bool:
        units = then.roster(gang) if action.scope == "unit" else [None]
        return bool(gang or action.scope == "campaign") and any(action.when(then, gang, unit) for unit in units)

    def ask(verb: str) -> None:
        _ask(desk, rework, Request(verb, gang), f"Inserting before entry {entry.n}", fresh=True)

    items = [Item(a.title, partial(ask, verb), aliases=(verb,)) for verb, a in rework.actions.items() if applied(a)]
    desk.push(Picker(desk, f"What was forgotten before entry {entry.n}?", items))


def _ask(desk: Desk, rework: Rework, request: Request, preface: str, *, fresh: bool = False) -> None:
    def finish(result: Result) -> None:
        rework.requests[rework.asking] = Request.again(result.entry)
        work(desk, rework)

    def give_up() -> None:
        rework.given_up.add(rework.asking)
        work(desk, rework)

    dialogue = Dialogue(desk, request, rework.campaign, rework.asking, finish, "most" if fresh else "none")
    if rework.asking not in (rework.n, rework.target.n):
        dialogue.skip = "strike it", give_up
    dialogue.preface = preface
    dialogue.go()


def work(desk: Desk, rework: Rework, first: Hand | None = None) -> None:
    """Run the later entries, a stretch between repaints, stopping to ask for whatever is newly needed."""
    try:
        until = monotonic() + _BETWEEN_REPAINTS
        while not (finished := rework.advance(Hand(), _AT_ONCE, first)) and monotonic() < until:
            pass
    except (Asked, Breach):
        n = rework.asking
        later = n not in (rework.n, rework.target.n)
        preface = f"Entry {n} ({rework.timeline.entry(n).title}) now needs:" if later else f"At entry {rework.target.n}"
        return _ask(desk, rework, rework.request(n), preface, fresh=n == rework.n)
    if not finished:
        return desk.push(Progress(desk, "Running later entries again", rework.progress, partial(work, desk, rework)))
    title = f"{rework.entry().title}: what would change"
    desk.push(Reader(desk, title, partial(correction_lines, rework), accept=partial(_accept, desk, rework)))


def _accept(desk: Desk, rework: Rework) -> None:
    entry = desk.session.correct(rework)
    desk.past = 0
    desk.tell(f"{entry.text}. {keymap.key_for(desk, 'undo')} takes it all back.")
