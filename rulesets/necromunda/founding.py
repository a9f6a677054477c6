"""What a new gang and a new fighter start with."""

from companion.core.actions import Action, on_unit
from companion.core.book import Trait, UnitType
from companion.core.play import Play
from companion.core.state import Unit
from companion.core.steps import UNLISTED, Choose, Option, Procedure, confirm, maybe
from rulesets.common.figures import is_a
from rulesets.common.skirmish import Skirmish, rules
from rulesets.common.when import is_due
from rulesets.necromunda import favour
from rulesets.necromunda.fighters import HOUSES
from rulesets.necromunda.wyrd import CULT_POWERS


def founded(play: Play) -> Procedure[None]:
    house = play.gang.type in HOUSES
    chaos = yield from confirm("chaos", "Dedicated to the Dark Gods from the start?", not house, quiet=not house)
    patron = yield from maybe(
        "patron",
        "A patron god, whose favour it starts with",
        favour.gods(play),
        lambda god: favour.god_option(play, god),
        "No patron yet",
        noun="god",
        quiet=not chaos,
    )
    if chaos or patron or not house:
        favour.fall(play)
    if patron:
        favour.grant(play, patron)


def starting_choices(play: Play, unit: Unit) -> tuple[str, dict[str, Trait]]:
    """A Witch starts with a cult power, and any other Leader or Champion with a Primary skill."""
    if is_a(unit, "witch"):
        return "power", {row.trait: play.book.traits[row.trait] for row in play.book.tables[CULT_POWERS].rows}
    return "skill", {name: trait for name, trait in play.book.traits.items() if trait.kind == "skill"}


def _describe(play: Play, unit: Unit, trait: Trait) -> Option:
    sets = rules(play).type_of(play.campaign, unit).names("primary")
    barred = f"{unit.name} already has {trait.name}." if unit.effect(trait.name) else ""
    if trait.kind == "skill" and sets and trait.fact("set") not in sets:
        barred = f"{trait.name} is not one of {unit.name}'s Primary skills."
    detail = f"{trait.fact('set')}: {trait.text}" if trait.fact("set") else trait.text
    return Option(trait.name, detail, trait.aliases, barred, UNLISTED if barred else 0, trait.name)


def recruited(play: Play, unit: Unit, kind: UnitType) -> Procedure[None]:
    if is_a(unit, "leader"):
        play.settle("leader")
        yield from favour.roll_gift(play)
    if not is_a(unit, "leader", "champion"):
        return
    step, choices = starting_choices(play, unit)
    ask = f"{unit.name}'s starting {step}"
    if trait := (yield from maybe(step, ask, choices, lambda t: _describe(play, unit, t), "Choose later", quiet=True)):
        play.gain(unit, trait)
        play.say(trait.name)
    else:
        play.owe(f"Starting {step} for {unit.name}", "skill", unit, kind="waits")


def starting_skill(play: Play, unit: Unit) -> Procedure[None]:
    step, choices = starting_choices(play, unit)
    play.require(play.settle("skill", unit), f"{unit.name} has no starting {step} left to choose.")
    trait = yield from Choose(
        "name", f"{unit.name}'s starting {step}", choices, lambda t: _describe(play, unit, t), noun=step, browse=True
    )
    play.title(f"{unit.name} starts with {trait.name}")
    play.gain(unit, trait)


def actions(game: Skirmish) -> list[Action]:
    return [on_unit("skill", "Choose the starting skill or power", starting_skill, ("name",), when=is_due("skill"))]
