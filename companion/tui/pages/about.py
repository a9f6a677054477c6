"""The rules of whatever is selected."""

from functools import partial

from companion.core.cards import Card, Profile
from companion.core.errors import Refusal
from companion.tui.desk import Desk
from companion.tui.modes.lookup import open_lookup
from companion.tui.modes.reader import Reader
from companion.tui.pages.entry import explanation
from companion.tui.panes.card import card_lines, members
from companion.tui.text import Line, Span, bullets, paragraph, section, wrap


def _reasons(profile: Profile, owner: str = "") -> list[str]:
    return [
        f"{owner}{stat} {profile.base.get(stat, '-')}"
        + "".join(f" \u2192 {value} ({reason})" for reason, value in steps)
        for stat, steps in profile.why.items()
    ]


def _entries(texts: dict[str, str], width: int) -> list[Line]:
    lines = (
        wrap([Span(f" {name}  ", "title"), Span(" ".join(text.split()))], width, 3)
        for name, text in texts.items()
        if text
    )
    return [line for entry in lines for line in entry]


def card_in_full(desk: Desk, card: Card, width: int) -> list[Line]:
    cards, book = [card, *members(card)], desk.game.book(card.campaign)

    def text_of(name: str) -> str:
        page = desk.index.titled(name)
        return page.text if page and page.game == desk.game.id else ""

    weapons = [weapon for holder in cards for weapon in holder.weapons]
    why = _reasons(card.profile) + [reason for weapon in weapons for reason in _reasons(weapon, f"{weapon.name}: ")]
    effects = {e.name: e.text or text_of(e.name) for holder in cards for e in holder.effects}
    gear = {item.name: ware.text for holder in cards for item in holder.gear if (ware := book.gear.get(item.name))}
    names = [trait.partition(" (")[0] for weapon in weapons for trait in weapon.traits]
    traits = {name: book.rules[name].text if name in book.rules else text_of(name) for name in names}
    kind, keywords = book.types.get(card.unit.type), ", ".join(card.unit.keywords)
    return [
        *card_lines(card, width),
        *(paragraph(f"Keywords: {keywords}", width, "dim") if keywords else []),
        [],
        *section("Why its numbers differ", bullets(list(dict.fromkeys(why)), width)),
        *section("Rules that reach it", _entries(effects, width)),
        *section("Gear", _entries(gear | traits, width)),
        *section(card.unit.type, bullets([" ".join(kind.text.split())], width) if kind and kind.text else []),
    ]


def open_about(desk: Desk) -> None:
    if desk.focus == "log" and (entry := desk.log.selected(desk.session.timeline)):
        return desk.push(Reader(desk, f"Entry {entry.n}", partial(explanation, desk.session, entry)))
    if desk.focus == "theatre" and (reminder := desk.reminder):
        action = desk.session.actions.get(reminder.offer.verb) if reminder.offer else None
        title = reminder.rule or (action.rule if action else "")
        if title and desk.index.titled(title):
            return open_lookup(desk, title)
        return desk.push(Reader(desk, reminder.heading or "Reminder", partial(paragraph, reminder.text)))
    if not (figure := desk.figure):
        raise Refusal("Nothing is selected.")
    card = Card(desk.game, desk.campaign, figure)
    desk.push(Reader(desk, desk.campaign.name_of(figure), partial(card_in_full, desk, card)))
