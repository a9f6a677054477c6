"""Territories: winning and losing them."""

from companion.core.actions import Action
from companion.core.book import Trait
from companion.core.dice import parse_dice
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.state import Campaign, Effect, Gang, Id, Unit
from companion.core.steps import Choose, Option, Procedure, Typed, maybe
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import is_due
from rulesets.necromunda import income
from rulesets.necromunda.fighters import STAKE, TERRITORY
from rulesets.necromunda.income import PAGE


def _known(play: Play) -> dict[str, Effect]:
    return {name: trait for name, trait in play.book.traits.items() if trait.kind == TERRITORY}


def _at_stake(gang: Gang) -> dict[str, Effect]:
    return {effect.id: effect for effect in gang.of_kind(TERRITORY) if not effect.facts.get("kept")}


def offer(play: Play) -> None:
    """Between tracked gangs, the winner settles the stake for both."""
    battle = play.last_battle
    result = battle.result(play.gang_id)
    if result == "won" or (result == "lost" and len(battle.gangs) == 1 and _at_stake(play.gang)):
        play.owe("The Territory at stake", "stake", kind="offered", order=STAKE, rule=PAGE)
    income.offer(play)


def _reputation(play: Play, by: int) -> None:
    if by:
        play.set_count(play.gang, "reputation", max(play.gang.count("reputation") + by, 1))
        play.say(f"{play.gang.name} {by:+} Reputation")


def _take(play: Play, territory: Effect) -> None:
    play.gain(play.gang, territory)
    _reputation(play, territory.number("reputation"))


def _give_up(play: Play, territory: Effect) -> None:
    play.lose(play.gang, territory)
    _reputation(play, -territory.number("reputation"))
    if play.owed("income"):
        income.offer(play)


def _dice(text: str) -> str:
    return "" if text.strip().casefold() in ("", "-", "0", "none") else str(parse_dice(text))


def _unlisted(name: str) -> Effect:
    return Effect(name=name, kind=TERRITORY, facts={"off-table": 1})


def _described(territory: Effect) -> Procedure[Effect]:
    """One that is not listed needs its income typed."""
    if isinstance(territory, Trait) or territory.id:
        return territory
    dice = yield from Typed(
        "income", f"{territory.name} is not listed. Its income?", _dice, hint="Dice such as D6x10, or none."
    )
    facts = territory.facts | {"income": dice}
    return Effect(name=territory.name, kind=TERRITORY, text=f"{dice or 'No'} credits.", facts=facts)


def claim(play: Play) -> Procedure[None]:
    chosen = yield from Choose("name", "Which Territory?", _known(play), other=_unlisted, noun="Territory", rule=PAGE)
    play.title(f"{play.gang.name} holds {chosen.name}")
    _take(play, (yield from _described(chosen)))
    if play.settle("stake"):
        income.offer(play)


def cede(play: Play) -> Procedure[None]:
    if not (held := {effect.id: effect for effect in play.gang.of_kind(TERRITORY)}):
        raise Impossible(f"{play.gang.name} holds no Territory.")
    territory = yield from Choose(
        "name", "Give up which Territory?", held,
        lambda t: Option(t.name, t.text, barred=f"A gang never loses its {t.name}." if t.facts.get("kept") else ""),
    )  # fmt: skip
    play.title(f"{play.gang.name} gives up {territory.name}")
    _give_up(play, territory)


def stake(play: Play) -> Procedure[None]:
    gang, battle = play.gang, play.last_battle
    play.require(play.settle("stake"), f"{gang.name} has no stake to settle.")
    if battle.result(gang.id) != "won":
        lost = yield from maybe("name", "Which Territory was lost?", _at_stake(gang), noun="Territory", rule=PAGE)
        play.title(f"{gang.name} loses {lost.name if lost else 'no Territory'}")
        return _give_up(play, lost) if lost else None
    losers = [play.campaign.gangs[id] for id in battle.gangs if id != gang.id]
    owners = {id: loser for loser in losers for id in _at_stake(loser)}
    theirs = {id: territory for loser in losers for id, territory in _at_stake(loser).items()}

    def describe(territory: Effect) -> Option:
        owner = owners.get(territory.id)
        return Option(territory.name, f"held by {owner.name}" if owner else territory.text, rank=not owner)

    won = yield from maybe(
        "name",
        "Which Territory was won?",
        theirs | _known(play),
        describe,
        other=_unlisted,
        noun="Territory",
        rule=PAGE,
    )
    play.title(f"{gang.name} wins {won.name if won else 'no Territory'}")
    if won:
        if owner := owners.get(won.id):
            with play.acting(owner.id):
                _give_up(play, won)
        _take(play, (yield from _described(won)))
        income.offer(play)


def _holds_any(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    return bool(campaign.gangs[gang].of_kind(TERRITORY))


def actions(game: Skirmish) -> list[Action]:
    return [
        Action(
            "stake", "Settle the Territory at stake", stake, ("name", "income"), "name", when=is_due("stake"), rule=PAGE
        ),
        Action(TERRITORY, "Add a Territory", claim, ("name", "income"), "name", rule=PAGE),
        Action("cede", "Give up a Territory", cede, ("name",), "name", when=_holds_any, rule=PAGE),
    ]
