"""Fighters that a gang holds captive, and what becomes of them."""

from companion.core.actions import Action, after_battle, on_unit
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.state import Campaign, Effect, Fact, Gang, Id, Unit
from companion.core.steps import Choose, Option, Procedure, maybe, number, one_of, words
from rulesets.common.figures import by_id, is_a
from rulesets.common.skirmish import Skirmish
from rulesets.necromunda import salvage, sequence
from rulesets.necromunda.fighters import ACTED, ACTIONS, CAPTIVE, OUTLAW, cannot_act, is_2023

PAGE = "Captives"
_RESCUES = {
    "later": Option("Not yet", "they are held until it is tried"),
    "no": Option("No", "it was declined, or it failed", ("n", "false", "off", "0")),
    "yes": Option("Yes", "they go home", ("y", "true", "on", "1")),
}
_FREE, _AWAITED = "Free to be sold.", "Their gang may still try a rescue."
_WAYS = {
    "sell": "to the Guilders, for half their cost",
    "bounty": "their full cost, for an Outlaw",
    "kill": "they are not seen again",
}


def named(captive: Effect) -> Option:
    return Option(captive.fact("name"), captive.text)


def for_disposal(captive: Effect) -> Option:
    """Only a Captive who is free to be sold may be sacrificed."""
    barred = "" if captive.facts.get("sellable") else f"{captive.fact('name')}'s gang may still try a rescue."
    return Option(captive.fact("name"), captive.text, barred=barred)


def _held(gang: Gang) -> dict[Id, Effect]:
    if not (held := {effect.id: effect for effect in gang.of_kind(CAPTIVE)}):
        raise Impossible(f"{gang.name} holds no Captive.")
    return held


def _fighter(play: Play, captive: Effect) -> Unit | None:
    return play.campaign.units.get(captive.fact("unit"))


def lock_up(play: Play, captor: Gang, name: str, *, sellable: bool = False, unit: Id = "") -> None:
    facts: dict[str, Fact] = {"name": name, "sellable": int(sellable), "unit": unit, "off-table": 1}
    play.gain(captor, Effect(name=f"Captive: {name}", kind=CAPTIVE, text=_FREE if sellable else _AWAITED, facts=facts))


def seize(play: Play, unit: Unit, captor: Gang | None) -> None:
    """A tracked fighter becomes a Captive. An Unsanctioned Psyker gets no chance of a rescue."""
    play.edit(unit, fate=CAPTIVE)
    play.say(f"{unit.name} is a Captive" + (f" of {captor.name}" if captor else ""))
    if captor:
        lock_up(play, captor, unit.name, sellable=bool(unit.effect("Unsanctioned Psyker")), unit=unit.id)
    with play.acting(unit.gang):
        sequence.refresh(play)


def unlock(play: Play, unit: Unit) -> Gang | None:
    """Strike a fighter who is no longer a Captive from their captor's list, and give that gang."""
    for gang in play.campaign.gangs.values():
        for effect in gang.of_kind(CAPTIVE):
            if effect.fact("unit") == unit.id:
                play.lose(gang, effect)
                with play.acting(gang.id):
                    sequence.refresh(play)
                return gang
    return None


def _let_go(play: Play, captive: Effect, fate: str) -> None:
    """`fate` is what a tracked Captive comes to: dead, left or, if it is empty, home. The first two lose their kit."""
    play.lose(play.gang, captive)
    if (unit := _fighter(play, captive)) and unit.fate == CAPTIVE:
        with play.acting(unit.gang):
            if fate:
                play.edit(unit, facts={salvage.KIT: salvage.SETTLED})
                play.remove(unit, fate)
            else:
                play.edit(unit, fate="")
            sequence.refresh(play)
    sequence.refresh(play)


def _offer_disposal(play: Play) -> None:
    if any(captive.facts.get("sellable") for captive in play.gang.of_kind(CAPTIVE)):
        play.owe_once("The Captives", "dispose", kind="offered", order=ACTIONS + 1, rule=PAGE)


def offer(play: Play) -> None:
    """A rescue is settled before the ritual, since one who is not rescued can be sacrificed."""
    if _awaits_rescue(play.campaign, play.gang_id, None):
        play.owe("The rescue of a Captive", "rescue", kind="offered", order=ACTIONS - 2, rule=PAGE)
    _offer_disposal(play)


def hold(play: Play) -> Procedure[None]:
    name = yield from words("name", "The Captive's name")
    play.title(f"{play.gang.name} holds {name} captive")
    lock_up(play, play.gang, name, sellable=True)


def sacrifice(play: Play, captive: Effect) -> None:
    _let_go(play, captive, "dead")
    play.say(f"{captive.fact('name')} is sacrificed")


def _ransom(play: Play, payer: Gang | None, captor: Gang | None) -> Procedure[None]:
    if credits := (yield from number("ransom", "Credits paid for them", 0, quiet=True)):
        if payer:
            short = credits - play.now(payer).count("credits")
            play.require(short <= 0, f"{payer.name} is {short} credits short of the ransom.")
            play.count(payer, "credits", -credits)
        if captor:
            play.count(captor, "credits", credits)
        play.say(f"for {credits} credits")


def release(play: Play) -> Procedure[None]:
    captive = yield from Choose("name", "Release whom?", _held(play.gang), named, noun="Captive")
    unit = _fighter(play, captive)
    play.title(f"{captive.fact('name')} is released")
    yield from _ransom(play, play.campaign.gangs[unit.gang] if unit else None, play.gang)
    _let_go(play, captive, "")


def free(play: Play, unit: Unit) -> Procedure[None]:
    if unit.fate != CAPTIVE:
        raise Impossible(f"{unit.name} is not a Captive.")
    play.title(f"{unit.name} comes home")
    play.edit(unit, fate="")
    yield from _ransom(play, play.gang, unlock(play, unit))
    sequence.refresh(play)


def rescue(play: Play) -> Procedure[None]:
    waiting = {id: captive for id, captive in _held(play.gang).items() if not captive.facts.get("sellable")}
    if not waiting:
        raise Impossible(f"No Captive of {play.gang.name} is waiting for a rescue.")
    captive = yield from Choose("name", "The rescue of whom?", waiting, named, noun="Captive")
    name = captive.fact("name")
    freed = yield from one_of(
        "freed", f"Was {name} rescued?", _RESCUES, "no", describe=_RESCUES.__getitem__, likely="later", rule=PAGE
    )
    if freed == "later":
        play.settle("rescue")
        return play.title(f"{name} still waits for a rescue")
    if freed == "yes":
        play.title(f"{name} is rescued")
        return _let_go(play, captive, "")
    play.title(f"{name} is not rescued")
    play.lose(play.gang, captive)
    lock_up(play, play.gang, name, sellable=True, unit=captive.fact("unit"))
    if after_battle(play.campaign, play.gang_id, None):
        _offer_disposal(play)
    sequence.refresh(play)


def _take_an_action(play: Play) -> Procedure[None]:
    """In the 2023 rules, dealing with Captives is a Leader's or Champion's post-battle action."""
    free, battle = sequence.free_to_act(play), play.campaign.last_battle(play.gang_id)
    if not is_2023(play) or not battle or battle.tally("dealt", play.gang_id):
        return
    play.require(free, "No Leader or Champion is free to deal with the Captives.")
    if able := by_id(unit for unit in play.roster if is_a(unit, "leader", "champion")):
        dealer = yield from Choose(
            "by", "Who deals with them?", able, lambda u: Option(u.name, barred=cannot_act(play.campaign, u)),
            default=free[0].id if free else next(iter(able)), quiet=True,
        )  # fmt: skip
        play.tally(ACTED, dealer)
        play.tally("dealt", play.gang)


def dispose(play: Play) -> Procedure[None]:
    gang = play.gang
    captive = yield from maybe(
        "name", "Be rid of which Captive?", _held(gang), for_disposal, "Keep them", noun="Captive"
    )
    if not captive:
        play.settle("dispose")
        return play.title("The Captives are kept")
    name, unit, outlaw = captive.fact("name"), _fighter(play, captive), gang.effect(OUTLAW)

    def describe(way: str) -> Option:
        barred = "Outlaws can neither sell Captives nor claim bounties." if outlaw and way != "kill" else ""
        if way == "kill" and not outlaw:
            barred = "Only Outlaws may do away with a Captive."
        elif way == "bounty" and unit and not play.campaign.gangs[unit.gang].effect(OUTLAW):
            barred = f"{name} is not an Outlaw, and has no bounty."
        return Option(way.capitalize(), _WAYS[way], barred=barred, rank=bool(barred))

    ways = {way: way for way in _WAYS}
    way = yield from Choose("how", f"What becomes of {name}?", ways, describe, default="kill" if outlaw else "sell")
    yield from _take_an_action(play)
    play.title(f"{name} is {'killed' if way == 'kill' else 'sold' if way == 'sell' else 'handed in'}")
    if way != "kill":
        cost = yield from number("cost", f"{name}'s cost, with kit", unit.value if unit else None, quiet=bool(unit))
        whole = way == "bounty" or (unit and unit.effect("Unsanctioned Psyker"))
        credits = cost if whole else -(-cost // 10) * 5
        play.count(gang, "credits", credits)
        play.say(f"+{credits} credits")
    _let_go(play, captive, "dead" if way == "kill" else "left")


def holds_any(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    return bool(campaign.gangs[gang].of_kind(CAPTIVE))


def _awaits_rescue(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    return any(not captive.facts.get("sellable") for captive in campaign.gangs[gang].of_kind(CAPTIVE))


def actions(game: Skirmish) -> list[Action]:
    return [
        Action(CAPTIVE, "Hold a Captive", hold, ("name",), "name", rule=PAGE),
        Action("release", "Release a Captive", release, ("name", "ransom"), "name", when=holds_any, rule=PAGE),
        Action(
            "rescue", "Settle a Captive's rescue", rescue, ("name", "freed"), "name", when=_awaits_rescue, rule=PAGE
        ),
        Action(
            "dispose",
            "Sell or kill a Captive",
            dispose,
            ("name", "how", "by", "cost"),
            "name",
            when=holds_any,
            rule=PAGE,
        ),
        on_unit(
            "free",
            "Come home from captivity",
            free,
            ("ransom",),
            when=lambda _, __, u: bool(u and u.fate == CAPTIVE),
            rule=PAGE,
        ),
    ]
