"""What a spell does once it is cast. Its fact `does` picks one of these procedures."""

from collections.abc import Callable

from msgspec.structs import replace

from companion.core.actions import unit_option
from companion.core.cards import Card
from companion.core.errors import Impossible
from companion.core.names import counted
from companion.core.play import Play
from companion.core.repeat import each
from companion.core.rolls import Roll, check, total
from companion.core.state import Change, Effect, Figure, Holder, Model, Unit
from companion.core.steps import UNLISTED, Choose, ChooseMany, Option, Procedure, number, one_of
from rulesets.common.attack import TYPED, Stage, amount, tracked
from rulesets.common.casualties import afflict, take_out
from rulesets.common.figures import fielded, which_figure
from rulesets.mordheim import harm, mutations, psychology
from rulesets.mordheim.attack import pick_target
from rulesets.mordheim.blows import DAZED, FLOORED, OUT, STATES, Harm
from rulesets.mordheim.fight import is_unholy, plain_blow, wound_stage
from rulesets.mordheim.warriors import KNOCKED_DOWN, PROFILE, RUNNING, STUNNED, fallen, saves

_WARDED = ("affected", "warded off")


def _name(card: Card) -> str:
    return card.campaign.name_of(card.figure)


def _plain(spell: Effect) -> str:
    return spell.name.partition(" (")[0]


def _affected(play: Play, caster: Card, target: Card, spell: Effect) -> Procedure[bool]:
    """Daemon Soul and the like work only against an enemy's spells."""
    if spell.names("immune") and target.is_a(*spell.names("immune")):
        play.say(f"{_name(target)} is immune")
        return False
    for why, need in saves(target, "spell save") if target.unit.gang != caster.unit.gang else ():
        if need <= 1 or (yield from check("soul", f"{_name(target)}: {why}", "D6", need, labels=_WARDED)):
            play.say(f"{_name(target)} is saved by {why}")
            return False
    return True


def _present(play: Play, caster: Card) -> tuple[dict[str, Figure], Callable[[Figure], Option]]:
    """Everyone on the table, as whole units and as single models."""
    battle = play.battle
    here = list(filter(battle.standing, fielded(play.campaign, battle)))
    figures: list[Figure] = [*here, *(m for unit in here for m in unit.models if m.alive and battle.standing(m))]

    def describe(figure: Figure) -> Option:
        unit = play.campaign.unit_of(figure.id)
        option = replace(unit_option(play, unit), rank=int(unit.gang == caster.unit.gang) * 2)
        if isinstance(figure, Model):
            return replace(option, label=f"{unit.name} {figure.name}", rank=option.rank + 1)
        return option

    return {figure.id: figure for figure in figures}, describe


def _area(play: Play, caster: Card, spell: Effect, step: str = "target") -> Procedure[list[Card]]:
    among, describe = _present(play, caster)
    among.pop(caster.figure.id, None)
    hint = "A group's name means all of it. Leave out whoever is not tracked."
    chosen = yield from ChooseMany(step, f"Whom does {spell.name} reach?", among, describe, noun="warrior", hint=hint)
    models = [m for figure in chosen for m in (figure.figures if isinstance(figure, Unit) else [figure])]
    return [play.card(figure) for figure in {m.id: m for m in models if m.id in among}.values()]


def _anyone(play: Play, caster: Card, spell: Effect) -> Procedure[Card]:
    """One tracked model, most likely a friend, and perhaps the caster."""
    among, describe = _present(play, caster)

    def friends_first(figure: Figure) -> Option:
        rank = int(play.campaign.unit_of(figure.id).gang != caster.unit.gang)
        return replace(describe(figure), rank=UNLISTED if isinstance(figure, Model) else rank)

    figure = yield from Choose("target", f"{spell.name}, on whom?", among, friends_first, noun="warrior")
    if isinstance(figure, Unit):
        figure = yield from which_figure(figure, [f for f in figure.figures if f.id in among])
    return play.card(figure)


def _targets(play: Play, caster: Card, spell: Effect) -> Procedure[list[Card]]:
    """Those that the spell reaches and that do not ward it off."""
    if "area" in spell.facts:
        reached = yield from _area(play, caster, spell)
    else:
        reached = [(yield from pick_target(play, caster.unit))]
    affected = []
    for target in reached:
        if (yield from _affected(play, caster, target, spell)):
            affected.append(target)
    if not reached:
        play.say(spell.text.partition(". ")[2].rstrip("."))
        if spell.fact("running"):
            _run(play, play.battle, spell, changes=(), text="On each enemy who failed: " + _running(play, spell).text)
    return affected


def _running(play: Play, spell: Effect) -> Effect:
    return play.book.traits[spell.fact("running")]


def _running_name(holder: Holder, spell: Effect) -> str:
    """On the card of one who knows the spell, it is told apart from his knowing it."""
    return _plain(spell) + " (running)" * (holder.effect(spell.name) is not None)


def _run(play: Play, holder: Holder, spell: Effect, **fields: object) -> None:
    """Put the spell's lasting part in force. Casting it again does not add to it."""
    name = _running_name(holder, spell)
    if not play.now(holder).effect(name):
        play.gain(holder, _running(play, spell), name=name, **fields)


def _leadership(target: Card) -> Procedure[int]:
    if target.unit.id == TYPED:
        return (yield from number("Ld", "The target's Leadership", 7, 1, 10))
    return target.number("Ld")


def _resists(play: Play, target: Card, stat: str) -> Procedure[bool]:
    if stat == "Ld" and target.unit.id == TYPED:
        return (yield from check("test", "The target's Ld test", "2D6", (yield from _leadership(target)), under=True))
    return (yield from psychology.passes(play, target, stat, step="test"))


def _on_self(play: Play, caster: Card, spell: Effect) -> Procedure[None]:
    if dice := spell.fact("summons"):
        play.say(f"{(yield from amount('count', 'How many come?', dice))} come")
    _run(play, caster.figure, spell)


def _mutate(play: Play, caster: Card, spell: Effect) -> Procedure[None]:
    target = yield from _anyone(play, caster, spell)
    if (yield from _affected(play, caster, target, spell)):
        count = yield from amount("count", f"How many mutations for {_name(target)}?", "D3")
        play.say(f"on {_name(target)}")
        yield from mutations.bestow(play, target.figure, count)


def _mark(play: Play, caster: Card, spell: Effect) -> Procedure[None]:
    for target in (yield from _targets(play, caster, spell)):
        if (yield from _resists(play, target, "T")):
            return play.say(f"{_name(target)} resists")
        mark = yield from mutations.mark(play, _name(target))
        play.say(f"{_name(target)} is marked with {mark.name}")
        if target.unit.id != TYPED:
            play.gain(target.figure, mark)


def _dark_blood(play: Play, caster: Card, spell: Effect) -> Procedure[None]:
    for target in (yield from _targets(play, caster, spell)):
        strength = spell.number("strength")
        if (yield from harm.strike(play, target, plain_blow(spell.name, 1, strength, target), caster)).state == OUT:
            hits = yield from amount("count", "Further hits", "D3")
            wounds = yield from each(hits, wound_stage(strength, target)._replace(name="further").roll, 0)
            play.say(f"{counted(hits, 'further hit')} and {counted(wounds, 'wound')}, with no further injury roll")


def _hits(play: Play, caster: Card, spell: Effect) -> Procedure[None]:
    armour = "no-armour" not in spell.facts
    for target in (yield from _targets(play, caster, spell)):
        strength = (is_unholy(target) and spell.number("unholy")) or spell.number("strength")
        hits = yield from amount("count", f"Hits on {_name(target)}", spell.fact("hits") or "1")
        aimed = Stage("hit", "hit", 7 - caster.number("BS"), fails=None) if "aimed" in spell.facts else None
        blow = plain_blow(_plain(spell), hits, strength, target, armour=armour)._replace(hit=aimed)
        yield from harm.strike(play, target, blow, caster)
    for near in (yield from _area(play, caster, spell, "splash")) if "splash" in spell.facts else ():
        if (yield from _affected(play, caster, near, spell)):
            yield from harm.strike(play, near, plain_blow(spell.name, 1, spell.number("splash"), near), caster)
    if "backlash" in spell.facts:
        yield from harm.suffer(play, caster, (yield from harm.roll_injury(caster, worst=DAZED)))


def _curse(play: Play, caster: Card, spell: Effect) -> Procedure[None]:
    for target in (yield from _targets(play, caster, spell)):
        if spell.fact("test") and (yield from _resists(play, target, spell.fact("test"))):
            play.say(f"{_name(target)} resists")
            continue
        if strength := spell.number("strength"):
            if (yield from harm.strike(play, target, plain_blow(spell.name, 1, strength, target), caster)).state == OUT:
                continue
        play.say(f"{_name(target)} {'flees' if spell.fact('condition') else 'is struck'}")
        if tracked(target) and spell.fact("condition"):
            afflict(play, target.figure, spell.fact("condition"))
        elif tracked(target):
            _run(play, target.figure, spell, facts={"gang": caster.unit.gang})


def _stun(play: Play, caster: Card, spell: Effect) -> Procedure[None]:
    for target in (yield from _targets(play, caster, spell)):
        yield from harm.suffer(play, target, Harm(FLOORED if target.is_a("no pain") else DAZED), caster)


def _gaze(play: Play, caster: Card, spell: Effect) -> Procedure[None]:
    target, labels = (yield from _anyone(play, caster, spell)), ("out of action", "+1 on one", "+1 on all")
    if not (yield from _affected(play, caster, target, spell)):
        return
    result = yield from Roll("gaze", _plain(spell), "D6", lambda t: (t.total > 1) + (t.total > 5), labels.__getitem__)
    if not result:
        yield from take_out(play, target.figure)
        with play.acting(target.unit.gang):
            play.settle("injury", target.figure)
        return play.say(f"{_name(target)} is out of action, with no injury roll")
    stats = PROFILE if result > 1 else [(yield from one_of("stat", "Raise which?", PROFILE, "A"))]
    text = f"+1 {'on every characteristic' if result > 1 else stats[0]}"
    changes = tuple(Change(stat=stat, by=1) for stat in stats)
    name = _running_name(target.figure, spell)
    play.gain(target.figure, Effect(name=name, kind=RUNNING, text=text, changes=changes, until="battle"))
    play.say(f"{_name(target)} has {text}")


def _lure(play: Play, caster: Card, spell: Effect) -> Procedure[None]:
    for target in (yield from _targets(play, caster, spell)):
        scores, theirs = [], (yield from _leadership(target))
        for card, leadership in ((caster, caster.number("Ld")), (target, theirs)):
            scores.append(leadership + (yield from total("contest", f"{_name(card)}: D6 and Ld {leadership}", "D6")))
        held = scores[0] > scores[1]
        play.say(f"{scores[0]} against {scores[1]}: {_name(target)} {'is controlled' if held else 'resists'}")
        if held and tracked(target):
            _run(play, target.figure, spell)


def _drain(play: Play, caster: Card, spell: Effect) -> Procedure[None]:
    for target in (yield from _targets(play, caster, spell)):
        result = Harm(STATES.index(fallen(target))) if target.wounds_left > 1 else (yield from harm.roll_injury(target))
        yield from harm.suffer(play, target, result._replace(wounds=1), caster)
        play.gain(caster.figure, _running(play, spell), name=_running_name(caster.figure, spell))


def _doom(play: Play, caster: Card, spell: Effect) -> Procedure[None]:
    for target in (yield from _targets(play, caster, spell)):
        if (yield from check("test", spell.name, "D6", target.number("S", 3) + 1, labels=("resisted", "doomed"))):
            yield from harm.suffer(play, target, (yield from harm.roll_injury(target)), caster)
        else:
            play.say(f"{_name(target)} resists")


def _heal(play: Play, caster: Card, spell: Effect) -> Procedure[None]:
    target = yield from _anyone(play, caster, spell)
    play.set_tally("wounds", target.figure, 0)
    play.say(f"{_name(target)} is healed")
    for card in (target, *(yield from _area(play, caster, spell, "splash"))):
        if play.lose(card.figure, STUNNED) or play.lose(card.figure, KNOCKED_DOWN):
            play.say(f"{_name(card)} stands up")


def _raise(play: Play, caster: Card, spell: Effect) -> Procedure[None]:
    battle = play.battle
    lost = {m.id: m for u in play.roster if u.type == "Zombie" for m in u.figures if battle.tally("down", m.id)}
    if not lost:
        raise Impossible("No Zombie has fallen.")
    zombie = yield from Choose(
        "target", "Which Zombie?", lost, lambda m: Option(play.campaign.name_of(m)), default=next(iter(lost))
    )
    play.set_tally("down", zombie, 0)
    play.set_tally("wounds", zombie, 0)
    play.settle("injury", zombie)
    play.say(f"{play.campaign.name_of(zombie)} returns")


_DOES: dict[str, Callable[[Play, Card, Effect], Procedure[None]]] = {
    "self": _on_self, "mutate": _mutate, "mark": _mark, "dark blood": _dark_blood, "hits": _hits, "curse": _curse,
    "stun": _stun, "gaze": _gaze, "lure": _lure, "drain": _drain, "doom": _doom, "heal": _heal, "raise": _raise,
}  # fmt: skip


def resolve(play: Play, caster: Card, spell: Effect) -> Procedure[None]:
    if procedure := _DOES.get(spell.fact("does")):
        yield from procedure(play, caster, spell)
    else:
        play.say(spell.text.partition(". ")[2].rstrip(".") or spell.text)
