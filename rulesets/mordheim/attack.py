"""Declaring an attack: who strikes whom, with what, and in what circumstances."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from companion.core.actions import Action
from companion.core.cards import Card, Weapon
from companion.core.play import Play
from companion.core.rolls import Modifier
from companion.core.state import Figure, Unit
from companion.core.steps import ChooseMany, Option, Procedure, confirm, number, one_of
from rulesets.common import figures
from rulesets.common.attack import (
    TYPED,
    Stage,
    attack_action,
    attack_title,
    choose_target,
    cover_step,
    range_step,
    target_steps,
    tracked,
    unapplied,
    weapon_step,
    who_suffers_first,
)
from rulesets.common.casualties import next_to_suffer
from rulesets.common.figures import which_figure
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import in_play
from rulesets.mordheim import harm
from rulesets.mordheim.blows import STATES, STEPS, Blow, Victim
from rulesets.mordheim.fight import (
    FIRST,
    MELEE,
    SHOOTING,
    Fight,
    carries,
    familiar_of,
    hands,
    hates,
    is_melee,
    needs,
    parry_of,
    plain_parry,
    victim_of,
)
from rulesets.mordheim.warriors import hindrance

_ROUNDS = {
    "first": (FIRST,),
    "charging": (FIRST, "charging"),
    "diving": (FIRST, "charging", "diving"),
    "charged": (FIRST, "charged"),
    "later": (),
}
_SITUATIONS = {"outnumbered": "Is he fighting two or more?", "indoors": "Is he in a building or ruin?"}
_APPLIED = (
    "Parry", "Parry again", "Cannot be parried", "Concussion", "Merciless", "Two-handed", "Unwieldy", "Worn", "Tiring",
    "Mounted charge", "Pair", "One attack", "Extra attack", "Holy", "Poisoned", "Sting", "Automatic hit",
    "No criticals", "Accurate", "Seeking", "Thrown",
)  # fmt: skip


def _innate(play: Play, card: Card, ware: str, name: str = "") -> list[Weapon]:
    return list(card.profiles(replace(play.book.gear[ware].at(0), id=ware, name=name or ware)))


def _mutations(play: Play, card: Card) -> list[Weapon]:
    return [weapon for e in card.own if e.fact("weapon") for weapon in _innate(play, card, e.fact("weapon"), e.name)]


def _arsenal(play: Play, card: Card) -> list[Weapon]:
    """Bought weapons come before the free dagger, so that the first is the likely one."""
    weapons = sorted(card.weapons, key=lambda w: (w.gear.name == "Dagger", not is_melee(w) or w.has("One attack")))
    if card.is_a("natural weapons", "martial artist") or not (card.unit.type in play.book.types or weapons):
        weapons += _innate(play, card, "Natural weapons")
    elif not any(map(is_melee, weapons)):
        weapons += _innate(play, card, "Fist")
    return weapons + _mutations(play, card)


def on_the_table(play: Play, unit: Unit) -> list[Figure]:
    """The unit's figures that can act or be hit, the upright first."""
    if not play.campaign.open_battle(unit.gang):
        return unit.figures
    figures.on_the_table(play, unit)
    return sorted(next_to_suffer(play, unit), key=lambda figure: any(map(figure.effect, STATES)))


def pick_target(play: Play, attacker: Unit) -> Procedure[Card]:
    """The `target` step, and then `victim` for one model of a group."""
    card = yield from choose_target(play, attacker)
    if card.unit.id == TYPED:
        return card
    return play.card((yield from who_suffers_first(card.unit, on_the_table(play, card.unit)))[0])


def require_able(play: Play, card: Card) -> None:
    state = hindrance(card)
    play.require(not state, f"{play.campaign.name_of(card.figure)} is {state.lower()}.")


def _other_hands(card: Card, main: Weapon) -> Procedure[list[Weapon]]:
    """By default he keeps up any shield or buckler, and fills the hands that are left."""
    free = hands(card) - 1 - (main.has("Two-handed") or main.has("Pair"))
    others = [w for w in card.weapons if is_melee(w) and w.gear is not main.gear]
    others = [w for w in others if not any(map(w.has, ("Two-handed", "Pair", "Unwieldy")))]
    if main.has("Unwieldy") and not any(w.has("Worn") for w in others):
        free -= 1
        guarded = False
    else:
        guarded = (carries(card, "shield") or carries(card, "buckler")) and not main.has("Two-handed")
    if free <= 0 or not others or ("innate" in main.gear.facts and not main.gear.facts.keys() & {"chaos", "counts-as"}):
        return []
    others.sort(key=lambda weapon: weapon.gear.name == "Dagger")
    usual = [weapon.key for weapon in others if not weapon.has("One attack")][: free - guarded]
    among = {weapon.key: weapon for weapon in others}
    return (
        yield from ChooseMany(
            "second", "In his other hand", among, lambda w: Option(w.name), default=usual, most=free, quiet=True
        )
    )


def _melee(attacker: Card, target: Card) -> Procedure[Fight]:
    when = [MELEE, *_ROUNDS[(yield from one_of("round", "Which round of the melee?", _ROUNDS, "first", quiet=True))]]
    depends = {word for effect in attacker.effects for change in effect.changes for word in change.when}
    for word, ask in _SITUATIONS.items():
        if word in depends and (yield from confirm(word, ask, quiet=True)):
            when.append(word)
    if "hated" in depends and (yield from confirm("hated", "Does he hate it?", hates(attacker, target), quiet=True)):
        when.append("hated")
    return Fight(attacker, target, tuple(when))


def _shot(attacker: Card, target: Card) -> Procedure[Fight]:
    far = yield from range_step()
    cover = yield from cover_step()
    moved = yield from confirm("moved", "Did the shooter move?", quiet=True)
    reasons = ["long range"] * (far == "long") + ["cover"] * (cover != "none") + ["moved"] * moved
    return Fight(attacker, target, (SHOOTING,), [Modifier(reason, -1) for reason in reasons])


def _blows(play: Play, fight: Fight, main: Weapon) -> Procedure[tuple[list[Blow], list[str], list[Weapon]]]:
    """His blows, the reasons for their number, and the weapons that deal them."""
    usual, why = fight.attacks(main)
    count = yield from number("attacks", f"Attacks with {main.name}", usual, 1, 60, quiet=True)
    if main.has("Double shot") and count > usual:
        fight = fight._replace(penalties=[*fight.penalties, Modifier("double shot", -1)])
    weapons = [main]
    if is_melee(main) and main.gear.kind != "mutation":
        weapons += yield from _other_hands(fight.attacker, main)
        weapons += [weapon for weapon in _mutations(play, fight.attacker) if weapon.has("Extra attack")]
    singles = [fight.blow(weapon, 1) for weapon in weapons]
    singles += singles[:1] * (count - 1)
    alike = [blow._replace(times=singles.count(blow)) for n, blow in enumerate(singles) if singles.index(blow) == n]
    blows, lost = fight.grappled(alike)
    return blows, why + lost, weapons


def _victim(fight: Fight) -> Procedure[Victim]:
    target, melee = fight.target, MELEE in fight.when
    victim, parry = victim_of(target, *fight.when), parry_of(target)
    if target.unit.id == TYPED:
        states = ("standing", *map(str.lower, STATES[1:-1]))
        state = yield from one_of("state", "The target is", states, states[0], quiet=True)
        helmed = yield from confirm("helmed", "Does it wear a helmet?", quiet=True)
        victim = victim._replace(state=states.index(state), helmet=Stage("helmet", "Helmet", 4) if helmed else None)
    if not melee:
        return victim
    parries = not victim.state and (yield from confirm("parries", "Can it parry?", parry is not None, quiet=True))
    return victim._replace(parry=(parry or plain_parry()) if parries else None, finished=victim.state > 0)


def _hint(fight: Fight, blows: Sequence[Blow], victim: Victim, why: Sequence[str], weapons: Sequence[Weapon]) -> str:
    cards = (fight.attacker, fight.target)
    guards = [victim.charm, *victim.dodges, *victim.wards, victim.helmet]
    defences = ["parry"] * (victim.parry is not None and any(blow.parried and blow.hit for blow in blows))
    defences += [str(guard) for guard in guards if guard] + ["any wound takes it out"] * victim.finished
    unmet = {
        f"{effect.name} if {word}": None
        for effect in fight.attacker.effects
        for change in effect.changes
        for word in change.when
        if word in (*_SITUATIONS, "charging", "hated") and word not in fight.when and MELEE in fight.when
    }
    notes = [*[word for word in fight.when[1:] if any(w.has("Tiring") for w in weapons) or word != FIRST], *why]
    notes += [f"target: {', '.join(defences)}"] * bool(defences) + [f"also {', '.join(unmet)}"] * bool(unmet)
    known = {"applied", "off-table", "weapon"}
    applied = [thing.name for card in cards for thing in (*card.effects, *card.gear) if known & thing.facts.keys()]
    left = unapplied([*_APPLIED, *applied], *cards, traits=dict.fromkeys(t for w in weapons for t in w.traits))
    return "\n".join([*map(needs, blows), *filter(None, ["; ".join(notes), "; ".join(left)])])


def _bleed(play: Play, target: Card, attacker: Card, wounds: int) -> Procedure[None]:
    """Blackblood strikes everyone in contact, of whom only the attacker is known."""
    if spurts := [weapon for weapon in _mutations(play, target) if weapon.name == "Blackblood"]:
        blow = Fight(target, attacker, (MELEE,)).blow(spurts[0], wounds * len(spurts))
        play.say("Blackblood hits all in contact")
        yield from harm.strike(play, play.card(attacker.figure), blow, target)


def attack(play: Play, unit: Unit) -> Procedure[None]:
    figures = on_the_table(play, unit)
    attacker = play.card((yield from which_figure(unit, figures, first=figures[0], quiet=True)))
    step = weapon_step(_arsenal(play, attacker))
    # A claw or a tail strikes along with any other weapon, so it is no choice to stop for.
    step.quiet = sum(not weapon.has("Extra attack") for weapon in step.among.values()) == 1
    if (battle := attacker.battle) and play.game.phases[battle.phase] == "Shooting":
        step.likely = next((key for key, weapon in step.among.items() if not is_melee(weapon)), "")
    weapon = yield from step
    # Spines and Blackblood need no effort, so they neither stop when he falls nor finish off the fallen.
    passive = weapon.gear.kind == "mutation" and weapon.has("Automatic hit")
    if not passive:
        require_able(play, attacker)
    target = yield from pick_target(play, unit)
    fight = yield from (_melee if is_melee(weapon) else _shot)(attacker, target)
    blows, why, weapons = yield from _blows(play, fight, weapon)
    victim = yield from _victim(fight)
    if passive:
        copies = sum(other.name == weapon.name for other in _mutations(play, attacker))
        blows = [fight.blow(weapon, blows[0].times * copies)]
        victim = victim._replace(finished=False)
    elif victim.finished:
        blows = [blow._replace(hit=None) for blow in blows]
    familiar = familiar_of(attacker)
    if familiar and (yield from confirm("familiar", f"Use {familiar.name} on a failed die?", True, quiet=True)):
        why.append(f"{familiar.name} re-rolls one failure")
    else:
        familiar = None
    names = [card.campaign.name_of(card.figure) for card in (attacker, target)]
    title = attack_title(names[0], names[1], weapon, melee=is_melee(weapon))
    if victim.helpless:
        play.say("a stunned warrior is taken out with no roll")
    hint = partial(_hint, fight, blows, victim, why, weapons)
    result = yield from harm.outcome(play, title, blows, victim, hint, familiar.name if familiar else "")
    play.title(title)
    if not is_melee(weapon):
        play.lose(attacker.figure, "Hidden")
    yield from harm.suffer(play, target, result, attacker)
    if result.wounds and is_melee(weapon) and not passive and tracked(target) and tracked(attacker):
        yield from _bleed(play, target, attacker, result.wounds)


def actions(game: Skirmish) -> list[Action]:
    asked = ("model", "weapon", *target_steps(game), "victim", "range", "cover", "moved", "round", *_SITUATIONS)
    asked += ("hated", "attacks", "second", "state", "helmed", "parries", "familiar")
    return [attack_action(attack, (*asked, *STEPS), in_play, "Melee")]
