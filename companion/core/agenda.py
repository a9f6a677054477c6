"""What is in force for a gang, and what of it matters now."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from companion.core.actions import Action
from companion.core.cards import Card
from companion.core.errors import Refusal
from companion.core.lines import split_steps
from companion.core.names import counted
from companion.core.ruleset import Reminder, Ruleset
from companion.core.state import CONDITION, Battle, Campaign, Effect, Gang, Holder, Id, Model, Todo, Unit


def todos(campaign: Campaign, gang: Id) -> list[Todo]:
    """The gang's to-do list in the book's order. Choices that can wait come last."""
    own = [todo for todo in campaign.todos if todo.gang == gang]
    return sorted(own, key=lambda todo: (todo.kind == "waits", todo.order))


def next_with_todos(campaign: Campaign, gang: Id) -> Gang | None:
    """The gang if it has anything to do, or else another from its latest battle that has."""
    battle = campaign.last_battle(gang)
    return next((campaign.gangs[g] for g in (gang, *(battle.gangs if battle else ())) if todos(campaign, g)), None)


def holders_in_play(campaign: Campaign, gang: Gang) -> Iterator[Holder]:
    """The battle, the gang, and those of its figures that are on the table."""
    battle = campaign.open_battle(gang.id)
    if battle:
        yield battle
    yield gang
    for unit in campaign.roster(gang.id):
        if not battle or battle.standing(unit):
            yield unit
            yield from (model for model in unit.models if model.alive and (not battle or battle.standing(model)))


def in_force(campaign: Campaign, gang: Gang) -> Iterator[tuple[Holder, Effect]]:
    """The effects that belong in the theatre pane, unlike those that are simply part of a card."""
    fighting = campaign.open_battle(gang.id) is not None
    for holder in holders_in_play(campaign, gang):
        for effect in holder.effects:
            if isinstance(holder, Unit | Model):
                if effect.kind != CONDITION and (effect.until or (effect.once and fighting)):
                    yield holder, effect
            elif isinstance(holder, Battle) or effect.changes or effect.once or effect.phases or effect.until:
                yield holder, effect


def tick_key(effect: Effect) -> str:
    return f"ticked {effect.id}"


def is_ticked(battle: Battle, gang: Id, effect: Effect) -> bool:
    return effect.once is not None and battle.tally(tick_key(effect), gang, effect.once) > 0


def _offer(actions: Mapping[str, Action], gang: Gang, holder: Holder, effect: Effect) -> Todo | None:
    """The action that an effect calls for, if this game has it. An `optional` effect's is not missed if it is left."""
    verb, _, rest = effect.offer.partition(" ")
    if (action := actions.get(verb)) is None:
        return None
    try:
        bare, steps = split_steps(rest)
    except Refusal:
        return None
    given = dict(steps) | ({action.subject: bare} if bare else {})
    subject = holder.id if isinstance(holder, Unit | Model) and action.scope == "unit" else ""
    todo = Todo(name=effect.name, gang=gang.id, verb=verb, subject=subject, given=given)
    return replace(todo, kind="offered") if effect.facts.get("optional") else todo


def _named(campaign: Campaign, holder: Holder, text: str) -> str:
    return f"{campaign.name_of(holder)}: {text}" if isinstance(holder, Unit | Model) else text


def _is_backdrop(holder: Holder, effect: Effect) -> bool:
    """Whether it only describes the battlefield, as terrain does. Such effects are listed last."""
    return isinstance(holder, Battle) and bool(effect.facts.get("off-table"))


def agenda(game: Ruleset, actions: Mapping[str, Action], campaign: Campaign, gang: Gang) -> list[Reminder]:
    """What matters in this phase, then the to-do list, then everything else in force."""
    battle, now = campaign.open_battle(gang.id), list[Reminder]()
    worked_out = list(game.due(campaign, gang))
    if battle:
        phase = game.phases[battle.phase]
        own = not game.has_turns or battle.side == gang.id
        for holder in holders_in_play(campaign, gang):
            for effect in holder.effects:
                named = phase in effect.phases or (own and f"own {phase}" in effect.phases)
                if named and (not effect.rounds or battle.round in effect.rounds):
                    text = _named(campaign, holder, effect.brief or effect.text)
                    now.append(Reminder(text, offer=_offer(actions, gang, holder, effect), rule=effect.name))
    owed = [Reminder(todo.name, False, todo, "To do", rule=todo.fact("rule")) for todo in todos(campaign, gang.id)]
    boxes, rest = list[Reminder](), list[Reminder]()
    for holder, effect in sorted(in_force(campaign, gang), key=lambda held: _is_backdrop(*held)):
        heading = _named(campaign, holder, effect.name)
        summary = Reminder(
            effect.text, False, _offer(actions, gang, holder, effect) if battle else None, heading, rule=effect.name
        )
        if effect.once and battle:
            tick = Todo(name=effect.name, gang=gang.id, verb="tick", given={"effect": effect.id})
            box = Reminder(
                effect.brief or effect.text, False, tick, heading, is_ticked(battle, gang.id, effect), effect.name
            )
            boxes += [box, summary] if effect.brief else [box]
        else:
            rest.append(summary)
    return [r for r in worked_out if r.now] + now + owed + boxes + [r for r in worked_out if not r.now] + rest


def state_words(card: Card) -> list[str]:
    """What the State column says of a figure or a squad."""
    figure, battle, game = card.figure, card.battle, card.game
    if not figure.alive:
        return ["Left" if figure.fate == "left" else "Dead"]
    if figure.fate:
        return [figure.fate.capitalize()]
    if battle and card.unit.id not in battle.crew:
        return ["Sits out"]
    if battle and figure.count("misses") and battle.tally("absent", figure.id):
        return ["Sits out"]
    if card.down:
        return ["Fled" if battle and battle.tally("fled", figure.id) else game.down_name]
    held = (figure, *figure.figures) if isinstance(figure, Unit) and figure.models else (figure,)
    words = list(dict.fromkeys(e.name for holder in held for e in holder.effects if e.kind == CONDITION))
    if battle and (lost := sum(battle.tally("down", model.id) for model in held[1:])):
        words.insert(0, f"{lost} down")
    if not battle and figure.status == "out":
        misses = figure.count("misses")
        words.append(f"Misses {counted(misses, 'battle')}" if misses > 1 else "Misses next")
    return words + game.states(card)
