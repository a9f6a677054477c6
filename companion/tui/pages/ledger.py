"""The gang's totals, itemised, with its stash, the standings and a plot of each gang's rating."""

from collections.abc import Sequence
from functools import partial

from companion.core.state import Gang
from companion.tui.desk import Desk
from companion.tui.modes.reader import Reader
from companion.tui.panes.gang import totals
from companion.tui.text import Line, Span, bullets, cut, joined, section, wrap

_HEIGHT = 5
_EIGHTHS = " \u2581\u2582\u2583\u2584\u2585\u2586\u2587\u2588"


def plot(values: Sequence[int], top: int, width: int) -> list[Line]:
    """A column for each value, from 0 to `top`. If there are too many, evenly spaced ones are shown."""
    room = width - 9
    if len(values) > room:
        values = [values[round(place * (len(values) - 1) / (room - 1))] for place in range(room)]
    each = min(room // max(len(values), 1), 5)
    heights = [round(max(value, 0) / max(top, 1) * _HEIGHT * 8) for value in values]
    lines = []
    for level in reversed(range(_HEIGHT)):
        blocks = (_EIGHTHS[max(min(height - level * 8, 8), 0)] for height in heights)
        label = top if level == _HEIGHT - 1 else "" if level else 0
        lines.append(
            [
                Span(f"{label:>6} \u2502", "dim"),
                Span("".join(b * max(each - 1, 1) + " " * (each > 1) for b in blocks), "bar"),
            ]
        )
    return lines


def _standings(desk: Desk) -> list[Line]:
    game, campaign = desk.game, desk.campaign
    lines = [[Span(f"    {cut('', 26)} Fought  Won  Drawn  Lost  {game.rating_name.capitalize()}", "dim")]]
    for place, gang in enumerate(game.standings(campaign), 1):
        fought, won, drawn, lost = map(gang.count, ("battles", "won", "draw", "lost"))
        text = (
            f" {place:>2} {cut(gang.name, 26)} {fought:>6} {won:>4} {drawn:>6} {lost:>5}  {game.rating(campaign, gang)}"
        )
        lines.append([Span(text, "title" if gang.id == desk.gang_id else "")])
    return lines


def ledger(desk: Desk, gang: Gang, width: int) -> list[Line]:
    from companion.exchange.history import ratings

    game, campaign = desk.game, desk.campaign
    lines = [
        *wrap(joined([Span(gang.type), *totals(game, campaign, gang)]), width),
        [],
        *section("Standings", _standings(desk)),
    ]
    history = ratings(game, desk.session.timeline)
    top = max((rating for points in history.values() for _, rating in points), default=0)
    for other in sorted(campaign.gangs.values(), key=lambda other: other.id != gang.id):
        if len(points := history.get(other.id, [])) > 1:
            heading = f"{other.name}: {game.rating_name} from {points[0][1]} to {points[-1][1]}, battle by battle"
            lines += section(heading, plot([rating for _, rating in points], top, width))
    for name, items in game.accounts(campaign, gang).items():
        rows = [[Span(f" {amount:>6}  {label}")] for label, amount in items]
        lines += section(f"{name[:1].upper()}{name[1:]}: {sum(amount for _, amount in items)}", rows)
    lines += section("Stash", [[Span(f" {item.cost:>6}  {item.name}")] for item in gang.gear])
    lines += section("Traits", bullets([f"{e.name}: {e.text}" if e.text else e.name for e in gang.effects], width))
    lines += section(
        "Still needed", bullets([] if gang.count("battles") else game.problems(campaign, gang), width, "now")
    )
    return lines + section("Allowed anyway", bullets(list(gang.allowed), width, "now"))


def open_ledger(desk: Desk) -> None:
    if gang := desk.gang:
        desk.push(Reader(desk, gang.name, partial(ledger, desk, gang)))
