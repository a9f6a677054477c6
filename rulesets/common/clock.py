"""Rounds, turns and phases, and what lasts only for one of them."""

from collections.abc import Callable

from companion.core.actions import Action, in_battle, on_unit
from companion.core.agenda import in_force, is_ticked, tick_key
from companion.core.errors import Impossible
from companion.core.events import Clocked, Lost
from companion.core.play import Play
from companion.core.state import Battle, Campaign, Holder, Id, Span, Unit
from companion.core.steps import Choose, Option, Procedure
from rulesets.common.figures import on_the_table
from rulesets.common.skirmish import Skirmish, rules
from rulesets.common.when import deployed

ACTIVATED = "activated"


def expire(play: Play, battle: Battle, ended: Callable[[Span, Id], bool]) -> None:
    """End each effect whose span is over. `ended` is given its span, and the gang that it counts turns by."""
    campaign, lost = play.campaign, []
    held: list[tuple[Holder, Id]] = [(campaign.battles[battle.id], ""), *((campaign.gangs[g], g) for g in battle.gangs)]
    for unit in filter(None, map(campaign.units.get, dict.fromkeys((*campaign.present, *battle.crew)))):
        if unit.gang in battle.gangs and (not unit.fate or unit.id in battle.crew):
            held.append((unit, unit.gang))
            for model in unit.models:
                if model.effects:
                    held.append((model, unit.gang))
    for holder, gang in held:
        for effect in holder.effects:
            if effect.until and ended(effect.until, effect.fact("gang") or gang):
                lost.append(Lost(holder.id, effect.id))
    play.emit(*lost)


def _next_turn(play: Play) -> None:
    battle = play.battle
    last = not play.game.has_turns or battle.turn + 1 == len(battle.sides)
    play.emit(Clocked(battle.id, battle.round + last, 0 if last else battle.turn + 1, 0))
    side = play.battle.side

    def ended(span: Span, gang: Id) -> bool:
        if span == "own-turn":
            return gang == side or not play.game.has_turns
        return span in ("phase", "turn") or (span == "round" and last)

    expire(play, battle, ended)
    rules(play).turn_begins(play)


def _arrive(play: Play) -> None:
    play.title(", ".join(play.game.clock(play.campaign, play.battle)).replace("round", "Round", 1))
    rules(play).phase_begins(play)


def next_phase(play: Play) -> None:
    battle = play.battle
    if battle.phase + 1 < len(play.game.phases):
        play.emit(Clocked(battle.id, battle.round, battle.turn, battle.phase + 1))
        expire(play, battle, lambda span, _: span == "phase")
    else:
        _next_turn(play)
    _arrive(play)


def next_turn(play: Play) -> None:
    _next_turn(play)
    _arrive(play)


def next_round(play: Play) -> None:
    start = play.battle.round
    while play.battle.round == start:
        _next_turn(play)
    _arrive(play)


def activate(play: Play, unit: Unit) -> Procedure[None]:
    on_the_table(play, unit)
    if play.battle.tally(ACTIVATED, unit.id, "round"):
        play.title(f"{unit.name} is {play.game.ready_name} again")
        play.set_tally(ACTIVATED, unit, 0, "round")
        return
    play.title(f"{unit.name} activates")
    play.tally(ACTIVATED, unit, span="round")
    yield from rules(play).activated(play, unit) or ()


def tick(play: Play) -> Procedure[None]:
    battle, gang = play.battle, play.gang
    boxes = {effect.id: (holder, effect) for holder, effect in in_force(play.campaign, gang) if effect.once}
    if not boxes:
        raise Impossible("Nothing in force has a tick box.")
    _, effect = yield from Choose(
        "effect", "Tick which box?", boxes,
        lambda pair: Option(pair[1].name, f"{play.campaign.name_of(pair[0])}: {pair[1].brief or pair[1].text}"),
    )  # fmt: skip
    used = is_ticked(battle, gang.id, effect)
    play.title(f"{effect.name} {'is unused again' if used else 'used'}")
    play.set_tally(tick_key(effect), gang, int(not used), effect.once or "battle")


def _has_boxes(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    return in_battle(campaign, gang, unit) and any(e.once for _, e in in_force(campaign, campaign.gangs[gang]))


def actions(game: Skirmish) -> list[Action]:
    found = [
        Action("next", "Next phase", next_phase, key="n", when=in_battle),
        Action("turn", "Next turn", next_turn, key="N", when=in_battle),
        Action("round", "Next round", next_round, key="R", when=in_battle),
        Action("tick", "Tick a once-only box", tick, ("effect",), "effect", key="x", when=_has_boxes),
    ]
    if game.ready_name:
        found.insert(
            0, on_unit("activate", "Activate", activate, game.steps("activate"), key="space", when=deployed(game))
        )
    return found
