"""Starting a campaign, or a demo."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from companion.core.errors import Refusal
from companion.core.ruleset import Ruleset
from companion.core.run import Hand, Request
from companion.session import games
from companion.session.session import Session
from companion.store.places import name_of, path_for
from companion.tui import keymap
from companion.tui.desk import Desk
from companion.tui.modes.mode import Question
from companion.tui.modes.picker import Item, Picker
from companion.tui.text import Line, Span, joined, paragraph, wrap


def choose_game(desk: Desk, ask: str, then: Callable[[Ruleset], None]) -> None:
    items = [Item(game.title, partial(then, game), aliases=(game.id,)) for game in games.every_game()]
    desk.push(Picker(desk, ask, items))


def new_campaign(desk: Desk) -> None:
    def name_it(game: Ruleset) -> None:
        names = (f"{game.title.partition(' (')[0]}{f' {n}' if n > 1 else ''}" for n in count(1))
        usual = next(name for name in names if not path_for(name).exists())
        desk.push(
            Question(desk, "The campaign's name", lambda name: _form(desk, game, _free(name or usual), {}), usual)
        )

    choose_game(desk, "Which game?", name_it)


def _free(name: str) -> Path:
    if (path := path_for(name)).exists():
        raise Refusal(f'There is already a campaign called "{name_of(path)}".')
    return path


def _form(desk: Desk, game: Ruleset, path: Path, chosen: dict[str, str], cursor: int = 0) -> None:
    """The options, each of which Enter moves on to its next value."""

    def start() -> None:
        session = Session.start(path, game.id)
        if changed := {
            s.name: [chosen[s.name]] for s in game.settings if chosen.get(s.name, s.values[0]) != s.values[0]
        }:
            session.do(Request("option", typed=changed), Hand())
        desk.show(session)
        if "gang" in session.actions:
            keymap.run(desk, "gang")

    items = [Item("Start the campaign", start)]
    for place, setting in enumerate(game.settings, 1):
        value = chosen.get(setting.name, setting.values[0])
        after = setting.values[(setting.values.index(value) + 1) % len(setting.values)]
        items.append(
            Item(
                f"{setting.name}: {value}",
                partial(_form, desk, game, path, chosen | {setting.name: after}, place),
                value=setting.name,
            )
        )
    if not game.settings:
        return start()

    def explain(item: Item, width: int) -> list[Line]:
        lines = list[Line]()
        for setting in [s for s in game.settings if s.name == item.value] or game.settings:
            value = chosen.get(setting.name, setting.values[0])
            values = joined(Span(f"[{v}]", "now") if v == value else Span(v, "dim") for v in setting.values)
            lines += [[Span(setting.name, "heading")], *paragraph(setting.text, width)]
            lines += [[], *wrap(values, width)] if item.value else []
        return lines

    hint = "Enter on an option changes it. They can also be changed later."
    picker = Picker(desk, f"Options for {name_of(path)}", items, cursor, preview=explain, hint=hint)
    desk.push(picker)


def choose_demo(desk: Desk) -> None:
    from companion.session.demo import play_demo

    def show(game: Ruleset) -> None:
        desk.show(play_demo(game, desk.scratch()), remember=False)
        desk.tell("This demo is thrown away when you quit.")

    choose_game(desk, "A demo of which game?", show)
