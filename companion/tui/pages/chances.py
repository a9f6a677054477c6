"""Odds as bars."""

from collections.abc import Mapping
from fractions import Fraction

from companion.core.odds import percent
from companion.tui.text import Line, Span, bar, cells, cut, width_of

_MOST_CHIPS = 40
_LEVELS = "\u2581\u2582\u2583\u2584\u2585\u2586\u2587\u2588"


def _flowed(chips: list[Line], width: int) -> list[Line]:
    lines = [Line()]
    for chip in chips:
        if lines[-1] and width_of(lines[-1]) + 2 + width_of(chip) > width:
            lines.append(Line())
        lines[-1] += [Span("  "), *chip] if lines[-1] else chip
    return lines


def brief_odds(chances: Mapping[str, Fraction], width: int, height: int) -> list[Line]:
    """In a few lines. If there are too many outcomes, the least likely are summed, or numbers drawn as a curve."""
    if len(chances) < 2:
        return []
    slight = [label for label, chance in chances.items() if chance < 0.01]
    shown = {label: chance for label, chance in chances.items() if len(slight) < 3 or label not in slight}
    rarest = sorted(shown, key=chances.__getitem__)
    if 0 < len(shown) <= _MOST_CHIPS and len(lines := _chips(shown, 1 - sum(shown.values()), width, 0)) <= height:
        return lines
    while (
        not shown
        or len(shown) > _MOST_CHIPS
        or len(lines := _chips(shown, 1 - sum(shown.values()), width, 0.1)) > height
    ):
        if not shown or all(label.lstrip("-")[:1].isdigit() for label in chances):
            return [_curve(chances, width)]
        del shown[rarest.pop(0)]
    return lines


def _chips(chances: Mapping[str, Fraction], rest: Fraction | int, width: int, least_bar: float) -> list[Line]:
    listed, chips = {**chances, "others": Fraction(rest)} if rest else chances, []
    for label, chance in listed.items():
        drawn = f" {bar(float(chance), 8)}" if chance >= least_bar else ""
        chips.append(
            [Span(f"{label}{':' * label[-1:].isdigit()} ", "dim"), Span(percent(chance, 0)), Span(drawn, "bar")]
        )
    return _flowed(chips, width)


def _curve(chances: Mapping[str, Fraction], width: int) -> Line:
    labels, weights = list(chances), [float(chance) for chance in chances.values()]
    likeliest = max(labels, key=chances.__getitem__)
    step = -(-len(weights) // max(width - 56, 10))
    heights = [sum(weights[at : at + step]) for at in range(0, len(weights), step)]
    curve = "".join(_LEVELS[round(height / max(heights) * 7)] for height in heights)
    ending = f" {labels[-1]}   likeliest {likeliest}, {percent(chances[likeliest], 0)}"
    return [Span(f"{labels[0]} ", "dim"), Span(curve, "bar"), Span(ending, "dim")]


def odds_chart(chances: Mapping[str, Fraction], width: int) -> list[Line]:
    """A row for each outcome."""
    labels, most = min(max(map(cells, chances)), width // 2), max(chances.values())
    return [
        [
            Span(f"{cut(label, labels)} {percent(chance):>7} "),
            Span("\u2586" * round(chance / most * (width - labels - 10)), "bar"),
        ]
        for label, chance in chances.items()
    ]
