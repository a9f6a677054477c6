"""Recovery rolls and Serious Injuries."""

from collections.abc import Sequence

from companion.core.actions import Action, after_battle, on_unit
from companion.core.book import Row
from companion.core.dice import split_faces
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.rolls import Handful, handful, on_table, total
from companion.core.state import Battle, Campaign, Figure, Id, Unit
from companion.core.steps import Answer, Choose, Option, Procedure
from rulesets.dark_streets import renown
from rulesets.dark_streets.force import EMBRACING, RECOVERY, UNROLLED, is_vehicle


def casualties(battle: Battle, unit: Unit) -> list[Figure]:
    """Those who have yet to roll, in the order that they fell."""
    waiting = {f"{UNROLLED}:{figure.id}": figure for figure in unit.figures}
    return [waiting[key] for key in battle.counters if key in waiting]


class _NextOnes(Handful[Row]):
    """The next casualty's die. A line that gives more faces rolls for as many casualties, up to `most`."""

    most: int = 1

    def _of(self, faces: int) -> Handful[Row]:
        return handful([self.each[0]] * min(max(faces, 1), self.most))

    def take(self, typed: list[str]) -> Answer | None:
        return self._of(len(split_faces(typed[0], self.sides))).take(typed)

    def accept(self, answer: Answer) -> tuple[list[Row], Answer, Sequence[str]]:
        return self._of(len(answer.faces)).accept(answer)


def owe(play: Play, unit: Unit) -> None:
    if casualties(play.last_battle, unit):
        name, given = f"Recovery for {unit.name}", {"casualties": "all"} if unit.models else {}
        play.owe_once(name, "recover", unit, given=given, order=RECOVERY, rule="Recovery")


def _called(figure: Figure) -> str:
    marks = [] if isinstance(figure, Unit) else [figure.type, *(item.name for item in figure.gear if item.cost)]
    return " ".join(filter(None, (figure.name, *marks)))


def _in_order(figures: Sequence[Figure]) -> str:
    if isinstance(figures[0], Unit):
        return ""
    return f"{'A die each, in this order' if len(figures) > 1 else 'For'}: {', '.join(map(_called, figures))}"


def _injure(play: Play, unit: Unit, figure: Figure, row: Row) -> None:
    play.say(f"{_called(figure)}: {row.name}")
    if row.does == "dead":
        # Its to-dos stand, since a unit that died still took part and earns Renown.
        play.edit(figure, fate="dead")
    elif row.does == "misses":
        play.set_count(figure, "misses", max(figure.count("misses"), 1))
    if row.trait == EMBRACING and is_vehicle(unit):
        play.gain(figure, row.trait, text="For one battle: it has Stealth.")
    elif row.trait:
        play.gain(figure, row.trait)


def recover(play: Play, unit: Unit) -> Procedure[None]:
    battle, tables = play.last_battle, play.book.tables
    if battle.open:
        raise Impossible("Recovery rolls are made once the battle has ended.")
    if not (waiting := casualties(battle, unit)):
        if play.settle("recover", unit):
            return play.title(f"{unit.name} has nobody left to recover")
        raise Impossible(f"{unit.name} has no casualty left to roll for.")
    groups = {"next": waiting[:1], "all": waiting, **{figure.id: [figure] for figure in waiting[1:]}}

    def describe(key: str) -> Option:
        label = key.capitalize() if key in ("next", "all") else groups[key][0].name
        return Option(label, ", ".join(map(_called, groups[key])), [groups[key][0].type] * (key != "all"))

    among, quiet = {key: key for key in groups}, len(waiting) == 1
    group = yield from Choose(
        "casualties", "Roll for whom?", among, describe, default="next", likely="all", quiet=quiet
    )
    figures = groups[group]
    roll = on_table("roll", tables["Recovery"], f"Recovery for {unit.name}", hint=_in_order(figures))
    if group == "next":
        rows = yield from _NextOnes(roll.name, roll.ask, [roll], len(waiting), hint=roll.hint, rule=roll.rule)
        figures = waiting[: len(rows)]
    else:
        rows = yield from handful([roll] * len(figures))
    play.title(f"Recovery for {unit.name}")
    hurt = [figure for figure, row in zip(figures, rows, strict=True) if row.does == "injury"]
    if fit := [figure.name for figure in figures if figure not in hurt]:
        play.say(f"{', '.join(fit)}: fit" if unit.models else "fit")
    if hurt:
        roll = on_table("injury", tables["Serious Injuries"], f"Serious Injury in {unit.name}", hint=_in_order(hurt))
        rows = yield from handful([roll] * len(hurt))
        for figure, row in zip(hurt, rows, strict=True):
            _injure(play, unit, figure, row)
        if scarred := sum(row.does == "scars" for row in rows):
            scars = yield from handful([total("scars", f"Renown for Impressive Scars in {unit.name}", "D3")] * scarred)
            renown.earn(play, unit, sum(scars), "Renown for the scars")
    for figure in figures:
        play.set_tally(UNROLLED, figure, 0)
    if len(figures) == len(waiting):
        play.settle("recover", unit)


def _has_casualties(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.last_battle(gang)
    return bool(unit and battle and after_battle(campaign, gang, unit) and casualties(battle, unit))


def actions() -> list[Action]:
    steps = ("casualties", "roll", "injury", "scars")
    return [
        on_unit("recover", "Recovery roll", recover, steps, key="L", when=_has_casualties, dead=True, rule="Recovery")
    ]
