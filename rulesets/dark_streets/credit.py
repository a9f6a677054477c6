"""Taking the Credit: an HQ claims the Renown of other units."""

from companion.core.actions import Action, after_battle, on_unit
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.state import Campaign, Id, Unit
from companion.core.steps import Choose, Option, Procedure, number
from rulesets.dark_streets import purse
from rulesets.dark_streets.force import EARLIER, HQ, RENOWN, is_transport, units_of

STEPS = ("from", "renown")


def sources(campaign: Campaign, leader: Unit) -> list[Unit]:
    return [unit for unit in units_of(campaign, leader.gang) if unit.id != leader.id and not is_transport(unit)]


def take(play: Play, leader: Unit) -> Procedure[None]:
    play.require(HQ in leader.keywords, f"Only an HQ can take the credit, and {leader.name} is not one.")
    purse.in_progression(play)
    if not (among := {unit.id: unit for unit in sources(play.campaign, leader)}):
        raise Impossible(f"{leader.name} has no unit to take the credit from.")
    source = yield from Choose(
        "from", f"{leader.name} takes the credit from", among, lambda u: Option(u.name, f"{u.count(RENOWN)} Renown"),
        noun="unit with Renown of its own", rule="Taking the Credit",
    )  # fmt: skip
    has = source.count(RENOWN)
    hint = f"It has {has}, and loses 2 for each 1 that {leader.name} gains."
    given = yield from number("renown", f"How much does {source.name} give up?", max(has - has % 2, 2), 1, hint=hint)
    play.require(given % 2 == 0, f"Credit is taken at 2 for 1, so in even amounts, and {given} is odd.")
    play.require(given <= has, f"{source.name} has {has} Renown to give up, not {given}: {given - has} short.")
    play.title(f"{leader.name} takes the credit from {source.name}")
    play.count(source, RENOWN, -given)
    play.count(leader, RENOWN, given // 2)
    play.say(f"{source.name} -{given} Renown, {leader.name} +{given // 2}")


def may_take(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    if not (unit and HQ in unit.keywords and after_battle(campaign, gang, unit)):
        return False
    return any(source.count(RENOWN) > 1 for source in sources(campaign, unit))


def actions() -> list[Action]:
    return [on_unit("credit", "Take the credit", take, STEPS, when=may_take, rule="Taking the Credit", after=EARLIER)]
