"""The gang pane: a row for each unit, and the selected one's card."""

import re
from collections.abc import Iterable
from functools import partial

from companion.core.agenda import state_words
from companion.core.cards import Card
from companion.core.ruleset import Ruleset
from companion.core.state import Campaign, Gang, Id, Unit
from companion.tui import keymap
from companion.tui.desk import Desk
from companion.tui.panes.card import card_lines, members, stat_span
from companion.tui.text import DOT, Line, Span, box, cells, clipped, cut, fit, joined, paragraph, row, width_of, window

_LEAST_STATE = 13
_SIZED_BY = 12
_ROOMY = 70


def totals(game: Ruleset, campaign: Campaign, gang: Gang) -> list[Span]:
    counters = []
    for counter in game.gang_counters:
        count = gang.count(counter.key)
        title = re.sub(r"(?<![su])s$", "", counter.title) if count == 1 else counter.title
        counters.append(Span(f"{count} {title}", "bad" if count < 0 else ""))
    return [Span(f"{game.rating_name} {game.rating(campaign, gang)}"), *counters]


def _marker(card: Card) -> Span:
    battle, unit = card.battle, card.unit
    if not card.figure.alive:
        return Span("\u2020", "dim")
    if not battle or unit.id not in battle.crew:
        return Span(" ")
    if card.down:
        return Span("\u00d7", "bad")
    if card.game.ready_name and battle.tally("activated", unit.id, "round"):
        return Span("\u25cb", "dim")
    return Span("\u25cf", "good") if card.game.ready_name else Span(" ")


def _name(desk: Desk, card: Card, width: int) -> str:
    figure = card.figure
    if not isinstance(figure, Unit):
        return f"  {figure.name} {figure.type}".rstrip()
    if not figure.models:
        return figure.name
    size = f" ×{len(figure.figures)}"
    name = cut(figure.name, min(cells(figure.name), _widest(width) - len(size) - 1))
    return f"{'▾' if figure.id in desk.opened else '▸'}{name}{size}"


def _stat(card: Card, stat: str) -> Span:
    lone = not (isinstance(card.figure, Unit) and card.figure.models)
    if stat == "W" and card.battle and card.figure.alive and lone and card.number("W"):
        return stat_span(card.profile, stat, f"{card.wounds_left}/{card.stat(stat)}")
    return stat_span(card.profile, stat)


def _state(card: Card, width: int = 10**6) -> Span:
    """What does not fit is counted, and the card has it in full."""
    words = state_words(card)
    if not words and card.game.ready_name and _marker(card).role == "good":
        return Span(card.game.ready_name, "dim")
    texts = (", ".join(words[:n]) + f" +{len(words) - n}" * (n < len(words)) for n in range(len(words), 0, -1))
    text = next((text for text in texts if cells(text) <= width), ", ".join(words))
    return Span(text, "now" if card.figure.alive else "dim")


def _columns(desk: Desk, cards: list[Card], width: int) -> dict[str, list[Span]]:
    game = desk.game
    columns = {
        "Name": [Span(_name(desk, card, width)) for card in cards],
        "Type": [Span(c.unit.type if c.figure is c.unit and c.unit.type != c.unit.name else "", "dim") for c in cards],
    }
    stats = [stat for stat in game.stats if any(card.stat(stat.name) != "-" for card in cards)]
    columns |= {stat.name: [_stat(card, stat.name) for card in cards] for stat in stats}
    for counter in game.unit_counters:
        columns[counter.title] = [Span(str(c.unit.count(counter.key)) if c.figure is c.unit else "") for c in cards]
    if not any(span.text for span in columns["Type"]):
        del columns["Type"]
    return columns


def _sizes(desk: Desk, columns: dict[str, list[Span]], cards: list[Card], width: int) -> dict[str, int]:
    """The widths of the columns that fit, each with the space after it.

    The state and the main characteristics have first call, and between battles the counters. Then comes some air
    between those, and then the rest.
    """
    state = min(max(cells(_state(card).text) for card in cards), width // 3)
    room = width - 3 - max(state, _LEAST_STATE if cards[0].battle else len("State"))
    game, gap, sizes = desk.game, 1 + (width > _ROOMY), dict[str, int]()

    def add(titles: Iterable[str], least: int) -> None:
        """It stops at the first that does not fit, so that no run of columns has a hole in it."""
        for title in filter(columns.__contains__, titles):
            size = min(max(least, cells(title), *(cells(span.text) for span in columns[title])), _widest(width)) + gap
            if sum(sizes.values()) - sizes.get(title, 0) + size > room and title != "Name":
                return
            sizes[title] = size

    add(("Name", *(stat.name for stat in game.stats if stat.brief)), 1)
    add((counter.title for counter in game.unit_counters if not cards[0].battle), 3 - gap)
    add(list(sizes), 3 - gap)
    for titles in ([c.title for c in game.unit_counters], ["Type"], [stat.name for stat in game.stats]):
        add(titles, 3 - gap)
    return {title: sizes[title] for title in columns if title in sizes}


def _widest(width: int) -> int:
    return max(width // 4 + 3, 12)


def _pick(desk: Desk, figure: Id) -> None:
    again = desk.focus == "gang" and desk.figure is not None and desk.figure.id == figure
    desk.focus = "gang"
    desk.select(figure)
    if again:
        keymap.press(desk, "enter")


def _squad_card(card: Card) -> Card:
    """A squad that is down to one model, or whose models are all alike, shows what they are."""
    models = members(card) if any(m.stats or m.effects or m.gear for m in card.unit.models) else []
    if models and all(model.profile.stats == models[0].profile.stats for model in models):
        card.profile = models[0].profile
    return card


def _notes(desk: Desk, gang: Gang, width: int) -> list[Line]:
    """What a new gang still lacks."""
    problems = [] if gang.count("battles") or not desk.warm else desk.game.problems(desk.campaign, gang)
    return [line for problem in problems for line in paragraph(f" ! {problem}", width, "now", 3)]


def _body(desk: Desk, gang: Gang, width: int, height: int) -> tuple[list[Line], str]:
    figures, selected, campaign = desk.rows, desk.figure, desk.campaign
    notes = clipped(_notes(desk, gang, width), height // 4, width, keymap.key_for(desk, "ledger"))
    if selected is None:
        able = [verb for verb, action in desk.actions.items() if action.key and keymap.applies(desk, action)]
        names = ("recruit", "import-file", *(verb for verb in able if verb not in ("recruit", "gang")))
        invitation = keymap.invitation(desk, [*names[: max(height - 4, 1)], "menu"], width)
        return [[], [Span(f"  No {desk.game.unit_noun}s yet.")], [], *invitation], ""
    cursor = next(place for place, figure in enumerate(figures) if figure is selected)
    height -= len(notes)
    count = min(len(figures), max(height - 2 - max(height // 3, 3 if height > 8 else 0), 1))
    shown = window(len(figures), cursor, count, desk.gang_top)
    desk.gang_top = shown.start
    # Columns are sized by more rows than are in view, so that they hold still as the list scrolls.
    sized = range(max(shown.start - _SIZED_BY, 0), min(shown.stop + _SIZED_BY, len(figures)))
    cards = [_squad_card(Card(desk.game, campaign, figures[place])) for place in sized]
    columns = _columns(desk, cards, width)
    sizes, gap = _sizes(desk, columns, cards, width), 1 + (width > _ROOMY)
    lines = [[Span("   " + "".join(cut(title, size) for title, size in sizes.items()) + "State", "dim")]]
    for at in range(shown.start - sized.start, shown.stop - sized.start):
        card = cards[at]
        line = [_marker(card), Span("+" if card.figure.id in desk.marked else " ", "key")]
        for title, size in sizes.items():
            text, role, _ = columns[title][at]
            line.append(Span(cut(text, size - gap) + " " * gap, role if card.figure.alive else "dim"))
        line.append(_state(card, width - 1 - width_of(line)))
        lines.append(row(line, width, card.figure is selected, partial(_pick, desk, card.figure.id)))
    card = cards[cursor - sized.start]
    details = [[Span(" "), *line] for line in card_lines(card, width - 1, tuple(sizes))]
    room = height - len(lines) - 1
    lines += [
        *notes,
        fit([Span("\u2500" * width, "border")], width),
        *clipped(details, room, width, keymap.key_for(desk, "about")),
    ]
    return lines, f"{cursor + 1} of {len(figures)}" if count < len(figures) else ""


def _welcome(desk: Desk, width: int) -> list[Line]:
    names = ("new", "campaigns", "demo", "roll", "lookup", "help", "quit")
    intro = [
        [],
        [Span("  Table companion", "heading")],
        [Span("  Gangs, dice and rules, with undo for all of it.", "dim")],
        [],
    ]
    return [*intro, *keymap.invitation(desk, names, width)]


def _title(desk: Desk, gang: Gang, width: int) -> tuple[Line, list[str]]:
    """The type gives way first, and then the last of the totals, which are given back for the lower border."""
    name = Span(cut(gang.name, min(cells(gang.name), width // 3)), "title")
    facts = totals(desk.game, desk.campaign, gang)
    if width_of(title := joined([name, Span(gang.type), *facts])) <= width:
        return title, []
    count = next((n for n in range(len(facts), 0, -1) if width_of(joined([name, *facts[:n]])) <= width), 0)
    return joined([name, *facts[:count]]), [fact.text for fact in facts[count:]]


def paint(desk: Desk, width: int, height: int) -> list[Line]:
    gang, game, foot = desk.gang, desk.game, ""
    if not desk.playing:
        title, lines = [Span("Welcome", "title")], _welcome(desk, width - 2)
    elif gang is None:
        invitation = keymap.invitation(desk, ("gang", "import-file", "battle", "roll", "menu"), width - 2)
        title, lines = [Span(game.title, "title")], [[], [Span(f"  No {game.gang_noun} yet.")], [], *invitation]
    else:
        title, rest = _title(desk, gang, width - 5)
        lines, place = _body(desk, gang, width - 2, height - 2)
        allowed = f"{len(gang.allowed)} allowed anyway: {keymap.key_for(desk, 'ledger')}" * bool(gang.allowed)
        feet = (DOT.join(filter(None, (*rest[:n], allowed, place))) for n in range(len(rest), -1, -1))
        foot = next((text for text in feet if cells(text) <= width - 7), "")
    return box(title, lines, width, height, focused=desk.focus == "gang", foot=foot)
