"""Psychic tests, Deny the Witch, Perils of the Warp and Smite."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from companion.core.actions import Action, on_unit, unit_option
from companion.core.cards import Card
from companion.core.errors import Impossible
from companion.core.names import counted, fold
from companion.core.play import Play
from companion.core.rolls import Roll, Throw, check, total
from companion.core.ruleset import Reminder
from companion.core.state import Battle, Campaign, Effect, Gang, Id, Unit
from companion.core.steps import Choose, Option, Procedure, maybe, number
from rulesets.common.attack import TYPED
from rulesets.common.figures import is_a
from rulesets.common.offers import offer
from rulesets.forty_k.damage import MORTAL_STEPS, mortal_wounds
from rulesets.forty_k.field import UNNERVED, armies, deployed, deployed_as, on_the_table
from rulesets.forty_k.models import usual_card

SMITE, ACTION, POWER = "Smite", "Psychic action", "psychic power"
# The phase's tallies: an army's tries at Smite, and the totals of its power to deny and its Smite to resolve.
_SMITES, _DENIABLE, _UNRESOLVED = "smites", "deniable", "smite"
_MIGHTY = 11
PSYCHIC_STEPS = ("power", "warp-charge", "roll", "perils")
DENY_STEPS = ("against", "roll")


class Test(NamedTuple):
    """`total` is 0 for a test that failed."""

    total: int
    perils: bool


def _power(card: Card) -> Procedure[Effect]:
    powers = {name: Effect(name=name) for name in (SMITE, ACTION)} | {e.name: e for e in card.own if e.kind == POWER}
    return (
        yield from Choose(
            "power", "Which power?", powers, lambda power: Option(power.name, power.text),
            lambda name: Effect(name=name), default=SMITE, hint="For another power, type its name.",
        )
    )  # fmt: skip


def roll_test(card: Card, power: Effect, smites: int) -> Procedure[Test]:
    """The modified total is what manifests, what a denial must beat, and what makes a Smite mighty (N13)."""
    stated = re.search(r"(?i)warp charge\D{0,12}(\d\d?)", power.text)
    usual = 5 + smites if power.name == SMITE else int(stated[1]) if stated else 0
    need = yield from number("warp-charge", f"Warp charge of {power.name}", usual or None, 1, 99, quiet=bool(usual))
    spared = card.ruled("perils").get("none", "")

    def read(throw: Throw) -> Test:
        return Test(throw.total if throw.total >= need else 0, throw.natural in (2, 12) and not spared)

    def label(test: Test) -> str:
        mighty = " at 11+" * (power.name == SMITE and test.total >= _MIGHTY)
        return (f"manifested{mighty}" if test.total else "failed") + ", with Perils" * test.perils

    return (
        yield from Roll(
            "roll", f"{card.unit.name}: {power.name}", "2D6", read, label, card.modifiers("psychic"), f"{need}+",
            floor=1, hint=f"No Perils ({spared})." if spared else "", rule="Psychic test",
        )
    )  # fmt: skip


def _perils() -> Roll[int]:
    return total("perils", "Perils of the Warp: mortal wounds", "D3", rule="Perils of the Warp")


def _note(play: Play, what: str, army: Id, count: int) -> None:
    """Tally for an army in this phase. The one that is not tracked goes by the battle itself."""
    play.set_tally(what, play.campaign.gangs.get(army) or play.battle, count, "phase")


def _noted(battle: Battle, what: str, army: Id) -> int:
    return battle.tally(what, army if army in battle.gangs else battle.id, "phase")


def _count_try(play: Play, unit: Unit, power: str) -> None:
    """A second try is only warned of, since the round is stale when the tracker is not kept up."""
    who, what = unit if power == SMITE else play.gang, f"tried {fold(power)}"
    if play.battle.tally(what, who.id, "round"):
        play.say(f"{who.name} had already tried {power} this round")
    play.set_tally(what, who, 1, "round")


def cast(play: Play, card: Card) -> Procedure[None]:
    unit, army = card.unit, card.unit.gang
    power = yield from _power(card)
    play.require(power.name != ACTION or not unit.effect(UNNERVED), f"{unit.name} is Unnerved: it performs no actions.")
    smites = _noted(play.battle, _SMITES, army)
    result, perils = yield from roll_test(card, power, smites)
    play.title(f"{unit.name} attempts {power.name}")
    play.say(f"manifested on {result}" if result else "failed")
    if unit.id != TYPED and power.name != ACTION:
        _count_try(play, unit, power.name)
    if perils:
        wounds = yield from _perils()
        play.say("Perils of the Warp" + f": {counted(wounds, 'mortal wound')}" * (unit.id == TYPED))
        if unit.id != TYPED:
            yield from mortal_wounds(play, unit, wounds)
            if not play.battle.standing(unit):
                play.say('the power fails, and each unit within 6" takes D3 mortal wounds')
                result = 0
    for other in (*play.battle.gangs, TYPED):
        _note(play, _DENIABLE, other, result if other == army else 0)
    if power.name == SMITE:
        _note(play, _SMITES, army, smites + 1)
        _note(play, _UNRESOLVED, army, result)
        if result:
            play.say(f"{_smite_dice(result)} mortal wounds unless denied")
    play.edit(play.battle, facts={"power": power.name, "caster": unit.id})


def deny(play: Play, card: Card) -> Procedure[None]:
    battle, name = play.battle, card.unit.name
    casters = [army for army in (*battle.gangs, TYPED) if army != card.unit.gang and _noted(battle, _DENIABLE, army)]
    usual = _noted(battle, _DENIABLE, casters[0]) if casters else None
    against = yield from number("against", "The Psychic test's total, as modified", usual, 1, 99, quiet=bool(usual))
    denied = yield from check(
        "roll", f"{name}: Deny the Witch", "2D6", against + 1, labels=("not denied", "denied"),
        modifiers=card.modifiers("deny"), floor=1, rule="Deny the Witch",
    )  # fmt: skip
    play.title(f"{name} tries to Deny the Witch")
    play.say("denied" if denied else "not denied")
    for army in casters:
        _note(play, _DENIABLE, army, 0)
        if denied and battle.fact("power") == SMITE:
            _note(play, _UNRESOLVED, army, 0)


def _smite_dice(result: int) -> str:
    return "D6" if result >= _MIGHTY else "D3"


def smite(play: Play) -> Procedure[None]:
    battle, campaign = play.battle, play.campaign
    army = next((a for a in (play.gang_id, *battle.gangs, TYPED) if _noted(battle, _UNRESOLVED, a)), None)
    if army is None:
        raise Impossible("No Smite has been manifested in this phase.")
    foes = {unit.id: unit for gang in battle.gangs if gang != army for unit in deployed(campaign, battle, gang)}
    target = yield from maybe(
        "target", 'The nearest visible enemy within 18"', foes, lambda u: unit_option(play, u), "Not tracked"
    )
    dice = _smite_dice(_noted(battle, _UNRESOLVED, army))
    wounds = yield from total("roll", "Smite: mortal wounds", dice, rule=SMITE)
    play.title("Smite strikes" + (f" {target.name}" if target else ""))
    _note(play, _UNRESOLVED, army, 0)
    if battle.fact("power") == SMITE:
        _note(play, _DENIABLE, army, 0)
    if target:
        caster = campaign.units.get(battle.fact("caster"))
        yield from mortal_wounds(play, target, wounds, caster if battle.fact("power") == SMITE else None)
    else:
        play.say(counted(wounds, "mortal wound"))


def _smite_waits(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.open_battle(gang)
    return bool(battle and any(_noted(battle, _UNRESOLVED, army) for army in (*battle.gangs, TYPED)))


def due(campaign: Campaign, battle: Battle, gang: Gang) -> Iterator[Reminder]:
    for caster in (*battle.gangs, TYPED):
        if result := _noted(battle, _UNRESOLVED, caster):
            todo = offer(SMITE, "smite", caster if caster in battle.gangs else gang.id)
            yield Reminder(f"Smite: {_smite_dice(result)} mortal wounds, unless denied", offer=todo, rule=SMITE)
        if result := _noted(battle, _DENIABLE, caster):
            foes = [
                u for a, _ in armies(campaign, battle, gang) if a.id != caster for u in deployed(campaign, battle, a.id)
            ]
            for unit in (unit for unit in foes if is_a(unit, "psyker")):
                text = f'{unit.name}, if within 24", denies {battle.fact("power")} by beating {result}'
                todo = offer("Deny the Witch", "deny", unit.gang, unit)
                yield Reminder(text, offer=todo, rule="Deny the Witch")


def _psyker(play: Play, unit: Unit) -> Card:
    on_the_table(play, unit)
    play.require(is_a(unit, "psyker"), f"{unit.name} does not have the keyword Psyker.")
    return usual_card(play, unit)


def actions() -> list[Action]:
    psyker = deployed_as("psyker")
    return [
        on_unit(
            "psychic", "Psychic test", lambda play, unit: cast(play, _psyker(play, unit)),
            (*PSYCHIC_STEPS, *MORTAL_STEPS), key="M", when=psyker, rule="Psychic test",
        ),
        on_unit(
            "deny", "Deny the Witch", lambda play, unit: deny(play, _psyker(play, unit)), DENY_STEPS, key="D",
            when=psyker, rule="Deny the Witch",
        ),
        Action(
            "smite", "Roll Smite's mortal wounds", smite, ("target", "roll", *MORTAL_STEPS), "target",
            when=_smite_waits, rule=SMITE,
        ),
    ]  # fmt: skip
