"""Taking in a roster from a file. What it says is the preview."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from companion.core.actions import Action, never
from companion.core.errors import Refusal
from companion.core.events import Added, Allowed, Owed
from companion.core.names import LONGEST_NAME, counted, fold, matches, numbered
from companion.core.play import Play
from companion.core.roster import STEP, VERB, Member, Roster, references, relinker, roster_in
from companion.core.state import Gang, Id, Unit
from companion.core.steps import ChooseMany, Option, Procedure, Typed, maybe, words
from companion.core.values import NONE
from rulesets.common.intake_flags import breaches
from rulesets.common.intake_units import Maker
from rulesets.common.skirmish import Skirmish, is_new, rules

INV = "Inv"
_SAVE = re.compile(r"([2-6])\+\s*invul", re.IGNORECASE)
_CONDITIONAL = re.compile(r"\b(against|while|within|until|if|when|select|round|turn)\b", re.IGNORECASE)


def _unstated_type(game: Skirmish, roster: Roster, maker: Maker) -> Procedure[str]:
    """The one list that has all of the units that we know, or else the player is asked."""
    kinds, noun = game.gang_types, game.gang_noun
    known = filter(None, (maker.kind(unit.type or unit.name) for unit in roster.units))
    lists = [kind.gangs for kind in known if set(kind.gangs) & set(kinds)]
    fitting = [name for name in kinds if all(name in gangs for gangs in lists)]
    sure = bool(lists) and len(fitting) == 1
    step = maybe(
        "type", f"What kind of {noun} is it?", {name: name for name in kinds},
        lambda name: Option(name, aliases=kinds[name]), "None of these", noun=f"{noun} type", quiet=sure,
    )  # fmt: skip
    if sure:
        step.default = fitting[0]
    if not (chosen := (yield from step)):
        maker.notes.append(f"The file names no {noun} type, so roles such as leader are not looked up.")
    return chosen or ""


def _gang_type(game: Skirmish, roster: Roster, maker: Maker) -> Procedure[str]:
    written, kinds = roster.gang.type, game.gang_types
    if kinds and not (written or roster.game):
        return (yield from _unstated_type(game, roster, maker))
    if roster.literal or not kinds or not written:
        return written
    # Other tools add a book or an edition: "Escher (HoB)".
    for name in (written, re.sub(r"\s*[(\[].*", "", written), re.sub(r"(?i)^the |\s+(gang|warband)$", "", written)):
        if found := matches(name, kinds, lambda kind: (kind, *kinds[kind]), whole=True):
            return found[0]
    maker.kept(f"Unknown {game.gang_noun} type, kept as written", written)
    return written


def _offers(unit: Unit) -> Iterator[tuple[bool, str, str]]:
    """Each invulnerable save in the unit's prose: whether it may be conditional, the save, and its source."""
    for effect in unit.effects:
        for sentence in re.split(r"[.\n]", effect.text):
            if found := _SAVE.search(sentence):
                yield bool(_CONDITIONAL.search(sentence)), f"{found[1]}+", effect.name


def _likeliest(unit: Unit) -> tuple[bool, str, str] | None:
    """The best save that always holds, or else the best of those that each ability names first."""
    offers = list(_offers(unit))
    firsts = {offer[2]: offer for offer in reversed(offers)}
    return min([offer for offer in offers if not offer[0]] or firsts.values(), default=None)


def _confirm_saves(play: Play, units: Sequence[Unit]) -> Procedure[None]:
    """Prose may describe an aura, or a save against some attacks only, so none is taken unasked."""
    offered = {u.id: found for u in units if u.stats.get(INV, NONE) == NONE and (found := _likeliest(u))}
    if not offered or INV not in play.game.stat_named:
        return

    def describe(id: Id) -> Option:
        doubtful, save, source = offered[id]
        return Option(play.campaign.units[id].name, f"{save} from {source}" + ", with conditions" * doubtful)

    # The keys are places in the roster, which stay the same whatever number the entry gets.
    among = {f"unit {place}": unit.id for place, unit in enumerate(units, 1) if unit.id in offered}
    hint = "They were found in the units' abilities. Any can be set by hand later."
    chosen = yield from ChooseMany(
        "saves",
        "Accept which invulnerable saves?",
        among,
        describe,
        noun="unit with a save",
        hint=hint,
        most=len(units),
    )
    for id in chosen:
        play.edit(play.campaign.units[id], stats={INV: offered[id][1]})
    for heading, ids in {"accepted": chosen, "offered, not accepted": [i for i in offered if i not in chosen]}.items():
        if options := list(map(describe, ids)):
            play.say(f"Invulnerable saves {heading}: {'; '.join(f'{o.label} {o.detail}' for o in options)}")


def _unit_line(unit: Unit) -> str:
    size = counted(len(unit.figures), "model") if unit.models else ""
    status = {"ready": "", "out": "misses the next battle"}.get(unit.status, unit.status)
    about = ", ".join(filter(None, (unit.type if unit.type != unit.name else "", size, status)))
    return unit.name + (f" ({about})" if about else "") + (f": {unit.value}" if unit.alive else "")


def _fund(play: Play, roster: Roster, spent: int) -> None:
    """A file that does not say what money is left is of a new gang, which has what it did not spend."""
    money, gang = play.game.money, play.gang
    if money and money not in roster.gang.counters and not roster.literal:
        budget = roster.budget or gang.count(money)
        play.set_count(gang, money, left := max(budget - spent, 0))
        play.say(f"The file does not give the {money} in hand. Of {budget} to start with, {left} are left.")
        if spent > budget and is_new(gang):
            _flag(play, f"{gang.name} costs {spent} {money}, which is {spent - budget} over {budget}.")


def _flag(play: Play, rule: str) -> None:
    play.say(f"Flagged: {rule}")
    play.emit(Allowed(play.gang_id, rule))


def _found(play: Play, stated: Member) -> Procedure[None]:
    """Give the gang what its type starts with, except where the file has already said."""
    held, said = play.gang.effects, len(play.said)
    yield from rules(play).founded(play) or ()
    del play.said[said:]
    for effect in play.gang.effects:
        if effect not in held and any(effect.name == other.name for other in held):
            play.lose(play.gang, effect)
    for key, amount in stated.counters.items():
        play.set_count(play.gang, key, amount)


def take_in(play: Play) -> Procedure[None]:
    game = rules(play)
    roster = yield from Typed(STEP, "The roster", roster_in, hint="`companion import` reads one from a file.")
    written = roster.gang.name.strip()[:LONGEST_NAME].strip() or f"Imported {game.gang_noun}"
    usual = numbered(written, {fold(gang.name) for gang in play.campaign.gangs.values()})
    name = yield from words("name", f"The {game.gang_noun}'s name", usual, quiet=True)
    maker, stated, listed = Maker(play, roster), roster.gang, roster.units
    if roster.system and not game.money:
        # Such a game has no stash, and whatever costs points counts towards the army's.
        listed += tuple(Member(name=item.name, cost=item.cost) for item in stated.gear)
        for item in stated.gear:
            maker.kept("No model was found in these, which are kept for their cost", item.name)
        stated = replace(stated, gear=())
    counters = {} if roster.literal else {counter.key: counter.start for counter in game.gang_counters}
    kind = yield from _gang_type(game, roster, maker)
    gang = Gang(id=play.new_id("gang"), name=name, type=kind, counters=counters)

    # Prices and lists depend on the gang, so the units are made for one that stands in a draft.
    draft = maker.play = Play(game, Added(gang).apply(play.campaign), play.n, gang.id, None)
    gang, units = maker.equipped(gang, replace(stated, status="")), [maker.unit(member) for member in listed]
    relinked = relinker({text: id for id, text in references(gang, units).items()})
    gang, units = relinked(gang), list(map(relinked, units))
    draft.emit(Added(gang))
    flags = [rule for rule in breaches(draft, units) if rule not in gang.allowed]

    play.gang_id = gang.id
    play.emit(Added(gang), *map(Added, units))
    for todo in map(relinked, roster.todos):
        subjects = ("", *(figure.id for unit in units for figure in (unit, *unit.models)))
        action = game.actions.get(todo.verb)
        if not action or todo.subject not in subjects or not set(todo.given) <= set(action.steps):
            maker.kept("To-dos that no longer fit, left out", todo.name)
        else:
            play.emit(Owed(replace(todo, id=play.new_id(f"do {todo.verb}"), gang=gang.id, kind="waits")))
    if not units and not roster.game:
        raise Refusal(f"The roster has no {game.unit_noun} in it.")
    if not roster.game and gang.type in game.gang_types:
        yield from _found(play, stated)
    _report(play, roster, maker, units, flags)
    if roster.system:
        yield from _confirm_saves(play, units)


def _report(play: Play, roster: Roster, maker: Maker, units: Sequence[Unit], flags: Sequence[str]) -> None:
    game, gang = play.game, play.gang
    cost, rating = sum(unit.value for unit in units), game.rating(play.campaign, gang)
    stash = sum(item.cost for item in gang.gear)
    play.title(f"{gang.name} imported" + (f" ({gang.type})" if gang.type else ""))
    totals = [counted(len(units), game.unit_noun), f"{game.rating_name} {rating}"]
    totals += [f"cost {cost}"] * (cost != rating)
    totals += [f"{gang.count(game.money)} {game.money} in hand"] * (game.money in roster.gang.counters)
    play.say(", ".join(totals))
    if roster.total is not None and roster.total not in (cost, cost + stash):
        play.say(f"The file's own total is {roster.total}, but what it lists adds up to {cost}.")
    if gang.effects:
        play.say(f"Traits: {', '.join(effect.name for effect in gang.effects)}")
    for heading, names in maker.unknown.items():
        play.say(f"{heading}: {', '.join(names)}")
    for note in (*maker.notes, *roster.notes):
        play.say(note)
    _fund(play, roster, cost + stash)
    for rule in flags:
        _flag(play, rule)
    # These can still be put right, and the gang shows them until they are.
    for problem in game.problems(play.campaign, play.gang) if is_new(gang) or roster.system else ():
        play.say(f"Flagged: {problem}")
    for unit in units:
        play.say(_unit_line(unit))


def actions(game: Skirmish) -> list[Action]:
    steps = game.steps("gang", STEP, "name", "type", "saves")
    return [Action(VERB, "Import a roster", take_in, steps, scope="campaign", when=never, preview=True)]
