"""The dice page: each gang's rolls against what fair dice would give."""

from collections import Counter
from functools import partial

from companion.core.dice import parse_dice
from companion.tui.desk import Desk
from companion.tui.log_reading import Survey
from companion.tui.modes.progress import surveyed
from companion.tui.modes.reader import Reader
from companion.tui.text import Line, Span, paragraph, section

_MOST_ROWS = 20


def chart(dice: str, seen: Counter[int], width: int) -> list[Line]:
    weights, count = parse_dice(dice).totals(), seen.total()
    fair = {total: count * weight / sum(weights.values()) for total, weight in weights.items()}
    mean, fair_mean = (sum(total * n for total, n in counts.items()) / count for counts in (seen, fair))
    lines = [[Span(f" {dice}: {count} rolled, mean {mean:.2f} against a fair {fair_mean:.2f}", "title")]]
    lines += [[Span(f" {'Result':>6} {'Rolled':>6} {'Fair':>7}", "dim")]] * (len(weights) <= _MOST_ROWS)
    scale = (width - 27) / max(*seen.values(), *fair.values())
    for total in weights if len(weights) <= _MOST_ROWS else ():
        filled, mark = round(seen[total] * scale), round(fair[total] * scale)
        cells = ("\u2586" * filled).ljust(mark + 1)
        numbers = Span(f" {total:>6} {seen[total]:>6} {fair[total]:>7.1f}  ")
        lines.append([numbers, Span(cells[:mark], "bar"), Span("\u2503", "now"), Span(cells[mark + 1 :], "bar")])
    return lines


def page(desk: Desk, survey: Survey, width: int) -> list[Line]:
    gangs, lines = desk.session.campaign.gangs, list[Line]()
    for gang in sorted(survey.dice, key=lambda id: id != desk.gang_id):
        rolled = sorted(survey.dice[gang].items(), key=lambda pair: -pair[1].total())
        charts = [line for dice, seen in rolled if seen.total() for line in (*chart(dice, seen, width), [])]
        lines += section(gangs[gang].name if gang in gangs else "Free dice", charts[:-1])
    intro = "A bar is how often a result came up. \u2503 marks what fair dice would give."
    return [*paragraph(intro if lines else "No dice have been rolled yet.", width), [], *lines]


def open_luck(desk: Desk) -> None:
    surveyed(desk, lambda survey: desk.push(Reader(desk, "Dice", partial(page, desk, survey))))
