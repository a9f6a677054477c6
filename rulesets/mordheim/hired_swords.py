"""Hired swords: their upkeep, and one who comes free."""

from msgspec.structs import replace

from companion.core.actions import Action, on_unit
from companion.core.play import Play
from companion.core.state import Unit
from companion.core.steps import Procedure, confirm, maybe
from rulesets.common.kit import spending
from rulesets.common.muster import enlist, unused_name
from rulesets.common.skirmish import Skirmish, rules
from rulesets.common.when import is_due
from rulesets.mordheim import founding
from rulesets.mordheim.leader import bury
from rulesets.mordheim.warriors import GOLD, kind_of


def upkeep(play: Play, unit: Unit) -> Procedure[None]:
    play.require(play.settle("upkeep", unit), f"No upkeep is due for {unit.name}.")
    fee, purse = kind_of(play, unit).number("upkeep"), play.gang.count(GOLD)
    play.title(f"Upkeep for {unit.name}")
    if not (yield from confirm("pay", f"Pay {unit.name} {fee} of {purse} gold, or he leaves?", fee <= purse)):
        return (yield from bury(play, unit, "left"))
    with spending(play, f"{unit.name}'s upkeep"):
        play.count(play.gang, GOLD, -fee)


def return_a_favour(play: Play) -> Procedure[None]:
    game, kinds = rules(play), play.book.types.items()
    free = {name: kind for name, kind in kinds if kind.role == "hired sword" and not game.type_barred(play, kind)}
    if kind := (yield from maybe("hire", "Who joins, free for the next battle?", free, none="Nobody")):
        unit = enlist(play, replace(kind, cost=0), unused_name(play, kind.name))
        play.say(f"{unit.name} joins")
        yield from founding.recruited(play, unit, kind)


def actions(game: Skirmish) -> list[Action]:
    steps = ("pay", "heir")
    return [on_unit("upkeep", "Pay upkeep", upkeep, steps, when=is_due("upkeep"), rule="Hired swords", after=("sell",))]
