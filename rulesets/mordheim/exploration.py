"""Exploring the ruins: the dice, and the shards of wyrdstone that they find."""

from collections.abc import Sequence

from companion.core.actions import Action, never
from companion.core.errors import Impossible
from companion.core.names import counted
from companion.core.play import Play
from companion.core.rolls import Roll
from companion.core.state import Effect, Unit
from companion.core.steps import ChooseMany, Procedure
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import once_after_battle
from rulesets.mordheim import aftermath, loot
from rulesets.mordheim.charts import banded
from rulesets.mordheim.locations import finds, location, visit
from rulesets.mordheim.scenarios import scenario_of
from rulesets.mordheim.warriors import SHARDS, bonus, searchers

RULE, _EXPLORED = "Exploration", "explored"
_KEPT, _MOST_WITH_ODDS = 6, 8


def _pick(step: str, ask: str, faces: list[int], least: int, most: int) -> Procedure[list[int]]:
    """Take some dice away, by their faces: by default, the lowest that must go. Gives those that are left."""
    among = {str(face): face for face in sorted(faces)}
    usual, left = [str(face) for face in sorted(faces)[:least]], list(faces)
    ask = f"{ask} ({' '.join(map(str, faces))})"
    for face in (
        yield from ChooseMany(step, ask, among, noun="die", default=usual, least=least, most=most, repeat=True)
    ):
        if face not in left:
            raise Impossible(f"There are not that many {face}s among the dice.")
        left.remove(face)
    return left


def _throw(play: Play, step: str, ask: str, dice: int, hint: str = "") -> Procedure[list[int]]:
    def shards(faces: tuple[int, ...]) -> str:
        return counted(banded(play.book, RULE, sum(faces[-_KEPT:])), "shard")

    whole = step == "roll"
    label = shards if whole else lambda faces: " ".join(map(str, faces))
    odds = whole and dice <= _MOST_WITH_ODDS
    roll = Roll(step, ask, f"{dice}D6", lambda t: tuple(sorted(t.faces)), label, odds=odds, hint=hint, rule=RULE)
    return list((yield from roll)) if dice else []


def _boons(play: Play, searching: Sequence[Unit]) -> list[Effect]:
    """What the warband and its searchers have that bears on the roll. A map may be in the stash."""
    at_hand = [item.name for holder in (play.gang, *searching) for item in holder.gear]
    effects = [effect for holder in (play.gang, *searching) for effect in holder.effects]
    return [e for e in effects if e.facts.keys() & {"rerolls", "spare"} and e.fact("needs") in ("", *at_hand)]


def _dice(play: Play) -> Procedure[list[int]]:
    searching = searchers(play.campaign, play.gang_id)
    cards, boons = [play.card(hero) for hero in searching], _boons(play, searching)
    won = play.last_battle.result(play.gang_id) == "won"
    earned = len(searching) + won + sum(bonus(card, "explore") for card in cards)
    spare = sum(bonus(card, "spare dice") for card in cards) + sum(effect.number("spare") for effect in boons)
    if not earned:
        return []
    why = [", ".join(hero.name for hero in searching), *["the win"] * won, *(effect.name for effect in boons)]
    faces = yield from _throw(play, "roll", "Exploration", earned + spare, "For " + "; ".join(filter(None, why)))
    if rerolls := sum(effect.number("rerolls") for effect in boons):
        kept = yield from _pick("reroll", f"Roll up to {rerolls} again?", faces, 0, rerolls)
        faces = sorted(kept + (yield from _throw(play, "again", "Rolled again", len(faces) - len(kept))))
    if excess := len(faces) - min(earned, _KEPT):
        faces = yield from _pick("discard", f"Discard {excess}", faces, excess, excess)
    for effect in boons:
        if "spent" in effect.facts:
            play.lose(play.gang, effect)
    return faces


def explore(play: Play) -> Procedure[None]:
    battle, gang = play.last_battle, play.gang
    play.require(not battle.open, "Exploration comes after the battle.")
    play.require(not battle.tally(_EXPLORED, gang.id), f"{gang.name} has already explored after {battle.name}.")
    play.settle("explore")
    play.tally(_EXPLORED, gang)
    faces = yield from _dice(play)
    play.title(f"{gang.name} explores")
    shards = banded(play.book, RULE, sum(faces))
    play.count(gang, SHARDS, shards)
    play.say(counted(shards, "shard") if faces else "nobody is fit to search")
    if row := location(play.book, faces):
        yield from visit(play, row)
    aftermath.offer_sale(play)


def chest(play: Play) -> Procedure[None]:
    play.require(play.settle("chest"), f"{play.gang.name} has no chest to open.")
    play.title(f"{play.gang.name} opens the chest")
    yield from finds(play, scenario_of(play, play.last_battle), "chest")
    aftermath.offer_sale(play)


def actions(game: Skirmish) -> list[Action]:
    steps = ("roll", "reroll", "again", "discard", "loot", "then", "hero", "test", *loot.STEPS, "heir", "hire")
    return [
        Action(
            "explore",
            "Explore the ruins",
            explore,
            game.steps("recruit", *steps),
            when=once_after_battle(_EXPLORED),
            rule=RULE,
            after=("advance",),
        ),
        Action("chest", "Open the chest", chest, loot.STEPS, when=never, rule="Hidden Treasure"),
    ]
