"""The tests and rolls that a battle has made due. They are worked out on every repaint, without the book."""

from collections.abc import Iterator

from companion.core.cards import Card
from companion.core.ruleset import Reminder, Ruleset
from companion.core.state import Battle, Campaign, Figure, Gang, Id, Unit
from rulesets.common.figures import fielded, with_models
from rulesets.common.offers import chance, offer
from rulesets.mordheim.magic import hampered
from rulesets.mordheim.warriors import (
    CAST,
    INJURY_DUE,
    LEADER,
    MUTATION,
    NO_ROUT,
    ROUT_TESTED,
    ROUTED,
    SPELL,
    STUNNED,
    STUPIDITY_TESTED,
    fallen,
    fought,
    hindrance,
    is_hired,
)


def _counted(campaign: Campaign, battle: Battle, gang: Id) -> list[Figure]:
    """Those who have died since the battle began still count, as its casualties."""
    units = fielded(campaign, battle, gang, dead=True)
    figures: list[Figure] = [figure for unit in units for figure in unit.models or (unit,)]
    return [f for f in figures if fought(battle, f) and (f.alive or battle.tally("down", f.id))]


def losses(campaign: Campaign, battle: Battle, gang: Id) -> tuple[int, int]:
    """How many models are out of action, and the quarter from which rout tests are due."""
    figures = _counted(campaign, battle, gang)
    return sum(bool(battle.tally("down", figure.id)) for figure in figures), max(-(-len(figures) // 4), 1)


def rout_taker(game: Ruleset, campaign: Campaign, battle: Battle, gang: Id) -> Card | None:
    cards = [Card(game, campaign, f) for f in _counted(campaign, battle, gang) if battle.standing(f)]
    able = [card for card in cards if not is_hired(card.unit) and fallen(card) != STUNNED]
    return max(able, key=lambda card: (card.has(LEADER), card.number("Ld")), default=None)


def _rout(game: Ruleset, campaign: Campaign, battle: Battle, gang: Gang) -> Iterator[Reminder]:
    out, limit = losses(campaign, battle, gang.id)
    if battle.tally(ROUTED, gang.id):
        todo = offer("End the battle", "end", gang.id, result="lost")
        yield Reminder(f"{gang.name} has routed: end the battle", offer=todo, rule="Rout test")
    elif out >= limit and NO_ROUT not in battle.facts:
        taker = rout_taker(game, campaign, battle, gang.id)
        on = f"Ld {taker.number('Ld')} ({taker.unit.name})" if taker else "nobody can take it"
        now = battle.side == gang.id and not battle.phase and not battle.tally(ROUT_TESTED, gang.id, "turn")
        text = f"Rout test{'' if now else ' each turn'}: {out} out, {on}"
        yield Reminder(text, now, offer("Rout test", "rout", gang.id), "" if now else "Rout", rule="Rout test")


def _has(unit: Unit, keyword: str) -> bool:
    return any(keyword in effect.keywords for holder in with_models(unit) for effect in holder.effects)


def _can_cast(game: Ruleset, campaign: Campaign, unit: Unit) -> bool:
    if not (spells := unit.of_kind(SPELL)):
        return False
    card = Card(game, campaign, unit)
    return not hindrance(card) and not all(hampered(card, spell) for spell in spells)


def due(game: Ruleset, campaign: Campaign, gang: Gang) -> Iterator[Reminder]:
    if not (battle := campaign.open_battle(gang.id)):
        return
    phase, own = game.phases[battle.phase], battle.side == gang.id
    yield from _rout(game, campaign, battle, gang)
    for unit in filter(battle.standing, fielded(campaign, battle, gang.id)):
        for figure in filter(battle.standing, unit.figures):
            name = campaign.name_of(figure)
            if battle.tally(INJURY_DUE, figure.id):
                todo = offer("Injury roll", "injure", gang.id, figure)
                yield Reminder(f"{name}: injury roll, for the last wound", offer=todo, rule="Injury roll")
            for effect in figure.effects:
                if effect.kind == MUTATION and effect.phases and phase not in effect.phases:
                    yield Reminder(f"{name}: {effect.brief}", False, heading="In combat", rule=effect.name)
        if own and phase == "Recovery" and _has(unit, "stupid"):
            if not battle.tally(STUPIDITY_TESTED, unit.id, "turn"):
                todo = offer("Stupidity test", "stupidity", gang.id, unit)
                yield Reminder(f"{unit.name}: stupidity test", offer=todo, rule="Stupidity")
        if own and phase == "Shooting" and not battle.tally(CAST, unit.id, "turn") and _can_cast(game, campaign, unit):
            yield Reminder(f"{unit.name} may cast", offer=chance("Cast", "cast", gang.id, unit), rule="Casting")
    if phase == "Movement":
        foes = [u for id in battle.gangs if id != gang.id for u in fielded(campaign, battle, id) if battle.standing(u)]
        feared = ", ".join(unit.name for unit in foes if _has(unit, "causes fear"))
        if feared or len(battle.gangs) == 1:
            text = f"Fear test {'to charge' if own else 'if charged by'} {feared or 'the fearsome'}"
            yield Reminder(text, offer=chance("Fear test", "fear", gang.id), rule="Fear")
    if own and phase == "Combat":
        text = "All alone tests, after the blows"
        yield Reminder(text, offer=chance("All alone test", "alone", gang.id), rule="All alone")
