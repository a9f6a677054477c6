"""Adding recruits to a group."""

from companion.core.actions import Action, on_unit
from companion.core.errors import Refusal
from companion.core.names import counted
from companion.core.play import Play
from companion.core.rolls import total
from companion.core.state import Unit
from companion.core.steps import Procedure, number
from rulesets.common.kit import spending
from rulesets.common.muster import add_model
from rulesets.common.skirmish import Skirmish, is_new, over_the_most, rules
from rulesets.common.when import can_grow, once_after_battle
from rulesets.mordheim import equipment, founding
from rulesets.mordheim.warriors import GOLD, XP, kind_of

RULE = "Veterans"
_ROLLED, _HIRED = "veterans", "veterans hired"
_GOLD_PER_XP = 2


def _roll(play: Play) -> Procedure[None]:
    play.settle("veterans")
    xp = yield from total("roll", "XP of the veterans for hire", "2D6", rule=RULE)
    play.set_tally(_ROLLED, play.gang, xp)
    play.say(f"veterans with {xp} XP between them are for hire")


def veterans(play: Play) -> Procedure[None]:
    battle = play.last_battle
    play.require(
        not battle.open and not battle.tally(_ROLLED, play.gang_id), "Veterans are rolled for once, after a battle."
    )
    play.title(f"{play.gang.name} looks for veterans")
    yield from _roll(play)


def _equip(play: Play, group: Unit) -> None:
    """A recruit's copy of the group's gear comes from the stash, or else is bought."""
    for item in group.gear:
        spare = next((other for other in play.gang.gear if other.name == item.name), None)
        if "bound" in item.facts:
            continue
        if spare:
            play.drop(play.gang, spare)
            play.say(f"{item.name} from the stash")
        elif ware := play.book.gear.get(item.name):
            rule = equipment.ware_barred(play, group, ware)
            play.require(not rule, rule)
            play.count(play.gang, GOLD, -equipment.price(play, group, ware))
        else:
            play.count(play.gang, GOLD, -item.cost)


def add_to(play: Play, group: Unit, models: int, *, free: bool = False) -> None:
    kind, most = kind_of(play, group), (rules(play).sizes(kind_of(play, group)) or (1, 5))[1]
    play.require(len(group.figures) + models <= most, f"A group has at most {most} models.")
    for rule in (over_the_most(play, kind, models), founding.too_many(play, models)):
        play.require(not rule, rule)
    with spending(play, f"{counted(models, 'recruit')} for {group.name}"):
        for _ in range(models):
            model = add_model(play, group)
            if play.campaign.last_battle(group.gang):
                play.set_tally("absent", model, 1)
            _equip(play, group)
            play.count(play.gang, GOLD, 0 if free else -(kind.cost or group.cost) - _GOLD_PER_XP * group.count(XP))


def reinforce(play: Play, group: Unit) -> Procedure[None]:
    if not group.models:
        raise Refusal(f"{group.name} is not a group of henchmen.")
    play.require(not play.campaign.open_battle(group.gang), "Recruits join after the battle.")
    models = yield from number("models", f"How many join {group.name}?", 1, 1, 20)
    play.title(f"{counted(models, 'recruit')} for {group.name}")
    if (xp := group.count(XP) * models) and not is_new(play.gang) and play.campaign.last_battle(group.gang):
        if not play.last_battle.tally(_ROLLED, group.gang):
            yield from _roll(play)
        left = play.last_battle.tally(_ROLLED, group.gang) - play.last_battle.tally(_HIRED, group.gang)
        play.require(
            xp <= left, f"That takes veterans with {xp} XP, and {max(left, 0)} is for hire: {xp - left} short."
        )
        play.tally(_HIRED, play.gang, xp)
    add_to(play, group, models)


def actions(game: Skirmish) -> list[Action]:
    return [
        Action("veterans", "Roll for veterans", veterans, ("roll",), when=once_after_battle(_ROLLED), rule=RULE),
        on_unit(
            "reinforce",
            "Add recruits to the group",
            reinforce,
            ("models", "roll"),
            when=can_grow,
            rule=RULE,
            after=("injury",),
        ),
    ]
