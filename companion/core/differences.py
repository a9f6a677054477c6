"""What differs between two states of a campaign, in players' words."""

from collections import Counter
from collections.abc import Iterable, Sequence

from companion.core.cards import Card
from companion.core.names import listed
from companion.core.ruleset import Ruleset, Tracked
from companion.core.state import Campaign, Gang, Holder, Named, Unit

_STATUS = {"ready": "able to fight", "out": "missing the next battle", "left": "gone"}


def differences(game: Ruleset, old: Campaign, new: Campaign) -> list[str]:
    """A line for each unit, gang and battle that differs: `Grub: Hobbled becomes Warped Limbs`."""
    found: list[tuple[str, list[str]]] = []
    for id in old.units | new.units:
        was, now = old.units.get(id), new.units.get(id)
        if was and now and was != now:
            found.append((now.name, _unit(game, old, new, was, now)))
        elif (unit := was or now) and was != now:
            found.append((unit.name, ["joins" if now else "never joins"]))
    for id in old.gangs | new.gangs:
        before, after = old.gangs.get(id), new.gangs.get(id)
        if before and after:
            found.append((after.name, _gang(game, old, new, before, after)))
        elif gang := before or after:
            found.append((gang.name, ["is founded" if after else "is never founded"]))
    for id in old.battles.keys() & new.battles.keys():
        first, second = old.battles[id], new.battles[id]
        clock = _moved("round", first.round, second.round)
        clock += _moved("phase", game.phases[first.phase], game.phases[second.phase])
        found.append((second.name, _swapped(first.effects, second.effects) + clock))
    options = [_moved(s.name, game.option(old, s.name), game.option(new, s.name)) for s in game.settings]
    found.append(("Options", [change for changes in options for change in changes]))
    return [f"{name}: {'; '.join(changes)}" for name, changes in found if changes]


def _moved(what: str, old: object, new: object) -> list[str]:
    return [f"{what} {old} to {new}".strip()] if old != new else []


def _swapped(old: Iterable[Named], new: Iterable[Named], verbs: tuple[str, str] = ("loses", "gains")) -> list[str]:
    before, after = Counter(thing.name for thing in old), Counter(thing.name for thing in new)
    lost, gained = list(before - after), list(after - before)
    if len(lost) == len(gained) == 1:
        return [f"{lost[0]} becomes {gained[0]}"]
    return [f"{verb} {listed(names, 'and')}" for verb, names in zip(verbs, (lost, gained), strict=True) if names]


def _holder(old: Holder, new: Holder, counters: Sequence[Tracked]) -> list[str]:
    changes = _moved("name", old.name, new.name) + _moved("type", old.type, new.type)
    for counter in counters:
        changes += _moved(counter.title, old.count(counter.key), new.count(counter.key))
    return changes


def _unit(game: Ruleset, before: Campaign, after: Campaign, old: Unit, new: Unit) -> list[str]:
    changes = []
    if old.status != new.status:
        changes.append(f"now {_STATUS.get(new.status, new.status)} (was {_STATUS.get(old.status, old.status)})")
    if not new.alive:
        return changes
    for held in ("effects", "gear"):
        was, now = ([t for holder in (u, *u.models) for t in getattr(holder, held)] for u in (old, new))
        changes += _swapped(was, now)
    if old.models or new.models:
        changes += _moved("models", len(old.figures), len(new.figures))
    first, second = Card(game, before, old, lasting=True), Card(game, after, new, lasting=True)
    for stat in game.stats:
        changes += _moved(stat.name, first.stat(stat.name), second.stat(stat.name))
    return changes + _holder(old, new, game.unit_counters)


def _gang(game: Ruleset, before: Campaign, after: Campaign, old: Gang, new: Gang) -> list[str]:
    changes = _swapped(old.effects, new.effects) + _swapped(old.gear, new.gear, ("stash loses", "stash gains"))
    changes += _moved(game.rating_name, game.rating(before, old), game.rating(after, new))
    changes += _holder(old, new, game.gang_counters) + _moved("battles won", old.count("won"), new.count("won"))
    was, now = ([todo for todo in c.todos if todo.gang == new.id] for c in (before, after))
    changes += _swapped(was, now, ("no longer to do:", "now to do:"))
    return changes + [f"flagged: {rule}" for rule in new.allowed if rule not in old.allowed]
