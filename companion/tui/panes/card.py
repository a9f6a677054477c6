"""The selected figure's card."""

from collections import Counter

from companion.core.agenda import state_words
from companion.core.cards import Card, Profile, Weapon
from companion.core.names import counted
from companion.core.state import CONDITION, Unit
from companion.core.values import NONE
from companion.tui.text import Line, Span, cells, cut, joined, wrap

_MARKS = {1: ("\u25b2", "good"), -1: ("\u25bc", "bad"), 0: ("*", "now")}


def stat_span(profile: Profile, stat: str, shown: str = "") -> Span:
    """A changed number has a sign as well as a colour."""
    value = shown or profile.stats.get(stat, "")
    if stat not in profile.why or profile.stats[stat] == profile.base.get(stat):
        return Span(value)
    mark, role = _MARKS[profile.moved(stat)]
    return Span(value + mark, role)


def labelled(profile: Profile, stats: list[str]) -> Line:
    """`S 3  AP -1`, with no line break between a name and its value."""
    line = Line()
    for stat in stats:
        value = stat_span(profile, stat)
        line.append(Span(f"{stat}\u00a0{value.text}", value.role))
        line.append(Span("  "))
    return line


def _weapon_line(weapon: Weapon, name: str, pad: int) -> Line:
    shown = [stat for stat, value in weapon.stats.items() if value != NONE]
    return [
        Span(cut(name, max(pad, cells(name))) + "  ", "heading"),
        *labelled(weapon, shown),
        Span(", ".join(trait.replace(" ", "\u00a0") for trait in weapon.traits), "dim"),
    ]


def counted_names(names: list[str]) -> list[str]:
    return [name + (f" \u00d7{count}" if count > 1 else "") for name, count in Counter(names).items()]


def members(card: Card) -> list[Card]:
    """The cards of a squad's living models. A lone figure has none."""
    figure = card.figure
    models = figure.figures if isinstance(figure, Unit) and figure.models else ()
    return [Card(card.game, card.campaign, model) for model in models]


def headline(card: Card) -> Line:
    game, unit, figure = card.game, card.unit, card.figure
    value = game.value(card.campaign, unit) if figure is unit else unit.own_value + figure.own_value
    kind = figure.type or unit.type
    kind = "" if kind == unit.name else kind
    if figure is unit and unit.models:
        kind = f"{len(unit.figures)} \u00d7 {kind}" if kind else counted(len(unit.figures), "model")
    parts = [Span(card.campaign.name_of(figure), "title"), Span(kind)]
    parts.append(Span(f"{value} {game.money or 'points'}" if value else ""))
    parts += [Span(f"{c.title}\u00a0{unit.count(c.key)}") for c in game.unit_counters]
    return joined([*parts, Span(", ".join(word.replace(" ", "\u00a0") for word in state_words(card)), "now")])


def card_lines(card: Card, width: int, shown: tuple[str, ...] = ()) -> list[Line]:
    """`shown` are characteristics that the player can already see."""
    models = members(card)
    lines = wrap(headline(card), width, 2)
    if rest := [s.name for s in card.game.stats if s.name not in shown and card.stat(s.name) != NONE]:
        lines += wrap(labelled(card.profile, rest), width)
    effects = (*card.own, *(effect for model in models for effect in model.figure.effects))
    traits = counted_names([effect.name for effect in effects if effect.kind != CONDITION])
    gear = [item for holder in (models or [card]) for item in holder.gear if not item.stats and not item.modes]
    if held := joined([Span(", ".join(traits)), Span(", ".join(counted_names([item.name for item in gear])), "dim")]):
        lines += wrap(held, width)
    weapons = [weapon for holder in (models or [card]) for weapon in holder.weapons]
    names = counted_names([weapon.name for weapon in weapons])
    pad = max((cells(name) for name in names if cells(name) <= width // 3), default=0)
    for name, weapon in zip(names, {weapon.name: weapon for weapon in weapons}.values(), strict=True):
        lines += wrap(_weapon_line(weapon, name, pad), width, 2)
    return lines
