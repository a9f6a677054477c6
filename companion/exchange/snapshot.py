"""A campaign as plain data, with every effect applied: what `companion show --json` prints."""

from collections.abc import Sequence
from typing import Any

from companion.core.agenda import in_force, state_words, todos
from companion.core.cards import Card
from companion.core.ruleset import Ruleset, Tracked
from companion.core.state import Campaign, Gang, Gear, Holder, Unit

Json = dict[str, Any]


def _counters(holder: Holder, tracked: Sequence[Tracked]) -> dict[str, int]:
    return {counter.key: 0 for counter in tracked} | dict(sorted(holder.counters.items()))


def _gear(item: Gear, card: Card | None = None) -> Json:
    weapons = list(card.profiles(item)) if card else []
    shown: Json = {"name": item.name, "cost": item.cost, "stats": weapons[0].stats if weapons else item.stats}
    if item.traits:
        shown["traits"] = list(weapons[0].traits if weapons else item.traits)
    if len(weapons) > 1:
        shown["profiles"] = [{"name": w.name, "stats": w.stats, "traits": list(w.traits)} for w in weapons]
    return shown


def _unit(game: Ruleset, campaign: Campaign, unit: Unit) -> Json:
    card = Card(game, campaign, unit)
    models = [Card(game, campaign, model) for model in unit.models]
    living = [model for model in models if model.figure.alive and unit.alive]
    # What all of a squad's models have become is what the squad is.
    stats = {
        name: living[0].stat(name) if len({model.stat(name) for model in living}) == 1 else value
        for name, value in card.profile.stats.items()
    }
    traits = [effect.name for holder in (card, *living) for effect in holder.figure.effects]
    passing = (effect.name for figure in unit.figures for effect in game.passing_effects(campaign, figure))
    shown: Json = {
        "name": unit.name,
        "type": unit.type,
        "models": len(unit.figures),
        "value": game.value(campaign, unit),
        "status": unit.status,
        "state": state_words(card),
        "keywords": list(unit.keywords),
        "stats": stats,
        "counters": _counters(unit, game.unit_counters),
        "traits": traits + [name for name in dict.fromkeys(passing) if name not in traits],
        "gear": [_gear(item, holder) for holder in (card, *living) for item in holder.figure.gear],
    }
    if models:
        shown["members"] = [
            {
                "name": model.figure.name,
                "status": model.figure.status,
                "stats": model.profile.stats,
                "traits": [effect.name for effect in model.figure.effects],
                "gear": [item.name for item in model.gear],
            }
            for model in models
        ]
    return shown


def totals_of(game: Ruleset, campaign: Campaign, gang: Gang) -> dict[str, int]:
    return {name: sum(amount for _, amount in items) for name, items in game.accounts(campaign, gang).items()}


def gang_snapshot(game: Ruleset, campaign: Campaign, gang: Gang) -> Json:
    shown: Json = {
        "name": gang.name,
        "type": gang.type,
        "rating": game.rating(campaign, gang),
        "totals": totals_of(game, campaign, gang),
        "counters": _counters(gang, game.gang_counters),
        "traits": [effect.name for effect in gang.effects],
        "stash": [_gear(item) for item in gang.gear],
        "allowed": list(gang.allowed),
        "todo": [todo.name for todo in todos(campaign, gang.id)],
        "units": [_unit(game, campaign, unit) for unit in campaign.units.values() if unit.gang == gang.id],
    }
    if battle := campaign.open_battle(gang.id):
        shown["battle"] = {"name": battle.name, "round": battle.round, "phase": game.phases[battle.phase]}
    return shown


def snapshot(game: Ruleset, campaign: Campaign) -> Json:
    effects = {
        (holder.id, effect.id): {"name": effect.name, "on": campaign.name_of(holder), "text": effect.text}
        for gang in campaign.gangs.values()
        for holder, effect in in_force(campaign, gang)
    }
    return {
        "game": game.id,
        "options": {setting.name: game.option(campaign, setting.name) for setting in game.settings},
        "effects": list(effects.values()),
        "gangs": [gang_snapshot(game, campaign, gang) for gang in campaign.gangs.values()],
    }
