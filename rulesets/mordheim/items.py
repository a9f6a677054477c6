"""Items that are used up: drugs, poisons, herbs and books."""

from companion.core.actions import Action, on_unit
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.rolls import on_table
from companion.core.state import Change, Gear, Unit
from companion.core.steps import Procedure, one_of
from rulesets.common.attack import amount, weapon_step
from rulesets.common.kit import owned_step
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import is_due
from rulesets.mordheim import injuries, magic
from rulesets.mordheim.loot import on_item
from rulesets.mordheim.warriors import FATES

_LESSER = "Lesser Magic"


def _dose(play: Play, unit: Unit, item: Gear) -> Procedure[None]:
    """It lasts until the end of this battle, or else of the next."""
    trait, use = play.book.traits[item.name], item.fact("use")
    changes = trait.changes
    if use == "coat":
        weapons = [weapon for weapon in play.card(unit).weapons if "blackpowder" not in weapon.gear.names("tags")]
        weapon = yield from weapon_step(weapons, "Coat which weapon?")
        changes = on_item(changes, weapon.gear.id)
        play.say(f"on his {weapon.name}")
    if quicker := (yield from amount("roll", "Initiative gained", trait.fact("quickens"))):
        changes += (Change(stat="I", by=quicker),)
    play.gain(play.gang if use == "share" else unit, trait, changes=changes, until="battle")


def _read(play: Play, unit: Unit) -> Procedure[None]:
    own = magic.list_of(play, unit)
    play.require(own or unit.effect("Arcane Lore"), f"{unit.name} needs to be a wizard, or to have Arcane Lore.")
    lists = list(dict.fromkeys(filter(None, (own, _LESSER))))
    name = yield from one_of("list", "From which list?", lists, lists[0])
    magic.become_caster(play, unit, name)
    yield from magic.learn_at_random(play, unit, name)


def use(play: Play, unit: Unit) -> Procedure[None]:
    usable = [item for item in unit.gear if item.fact("use")]
    item = yield from owned_step(f"{unit.name} uses what?", usable, f"{unit.name} carries nothing to use.")
    play.title(f"{unit.name} uses {item.name}")
    play.drop(unit, item)
    match item.fact("use"):
        case "heal":
            if not play.battle.tally("wounds", unit.id):
                raise Impossible(f"{unit.name} has no lost wound to regain.")
            play.set_tally("wounds", unit, 0)
        case "study":
            play.gain(unit, item.fact("teaches"))
        case "read":
            yield from _read(play, unit)
        case _:
            yield from _dose(play, unit, item)


def wear_off(play: Play) -> None:
    for gang in play.battle.gangs:
        with play.acting(gang):
            for unit in play.roster:
                for table in [effect.fact("after") for effect in unit.effects if effect.fact("after")]:
                    play.owe(f"{table}: {unit.name}", "side-effects", unit, order=FATES, rule=table)


def side_effects(play: Play, unit: Unit) -> Procedure[None]:
    if not (todo := play.settle("side-effects", unit)):
        raise Impossible(f"{unit.name} has taken no drug.")
    row = yield from on_table("roll", play.book.tables[todo.fact("rule")], todo.name)
    play.title(todo.name)
    yield from injuries.suffer(play, unit, row)


def actions(game: Skirmish) -> list[Action]:
    return [
        on_unit(
            "use", "Use an item", use, ("item", "weapon", "roll", "list", "spell", "easier"), key="K",
            when=lambda _, __, unit: bool(unit and any(item.fact("use") for item in unit.gear)),
        ),
        on_unit("side-effects", "Roll for side effects", side_effects, ("roll",), when=is_due("side-effects")),
    ]  # fmt: skip
