"""A new skill, or what may be taken in its place."""

from companion.core.actions import Action, on_unit
from companion.core.book import Trait
from companion.core.play import Play
from companion.core.state import Unit
from companion.core.steps import UNLISTED, Choose, Option, Procedure, maybe
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import is_due
from rulesets.mordheim import magic, shadowlord
from rulesets.mordheim.warriors import LEADER, SKILL, for_warband, kind_of, named

STEPS = ("skill", "spell", "easier", "reward", "change", "mutation", "count", "forget", "heir")
COMMON_LISTS = {name: name for name in ("Combat", "Shooting", "Academic", "Strength", "Speed")}
_SPELL = Trait(name="New spell", aliases=("spell", "ritual", "prayer"), text="Roll on his own list")
_SHADOWLORD = Trait(name=shadowlord.TABLE, text="Roll 2D6 in place of a skill")


def lists_of(play: Play, unit: Unit) -> tuple[str, ...]:
    own = unit.names("skills") or for_warband(kind_of(play, unit), "skills", play.gang) or tuple(COMMON_LISTS)
    return (*own, *(name for effect in unit.effects for name in effect.names("skills")))


def _barred(play: Play, unit: Unit, skill: Trait) -> str:
    if unit.effect(skill.name):
        return f"{unit.name} already has {skill.name}."
    if skill.fact("list") not in lists_of(play, unit):
        return f"{unit.name} cannot take {skill.fact('list')} skills."
    is_now = {*unit.keywords, play.gang.type, *["leader"] * bool(unit.effect(LEADER))}
    if not is_now.issuperset(skill.names("needs")) or not is_now.isdisjoint(skill.names("never")):
        return f"{skill.name} is not for {unit.name}."
    return ""


def _choices(play: Play, unit: Unit) -> dict[str, Trait]:
    instead = [_SPELL] * bool(magic.list_of(play, unit))
    instead += [_SHADOWLORD] * (play.option("shadowlord") == "yes" and "shadowlord" in kind_of(play, unit).facts)
    return {trait.name: trait for trait in instead} | named(play.book.traits.values(), SKILL)


def _option(play: Play, unit: Unit, trait: Trait) -> Option:
    barred = _barred(play, unit, trait) if trait.kind == SKILL else ""
    detail = f"{trait.fact('list'):<9}{trait.text}"
    return Option(trait.name, detail, trait.aliases, barred, UNLISTED if barred else 0, trait.name)


def _take(play: Play, unit: Unit, trait: Trait) -> Procedure[None]:
    if trait is _SPELL:
        yield from magic.learn_at_random(play, unit, magic.list_of(play, unit))
    elif trait is _SHADOWLORD:
        yield from shadowlord.reward(play, play.now(unit))
    else:
        play.say(play.gain(unit, trait).name)


def take_or_wait(play: Play, unit: Unit) -> Procedure[None]:
    ask, among = f"A skill for {unit.name}", _choices(play, unit)
    if trait := (yield from maybe("skill", ask, among, lambda t: _option(play, unit, t), "Choose later", noun=SKILL)):
        return (yield from _take(play, unit, trait))
    play.owe(ask, "skill", unit, kind="waits")
    play.say("a skill, to be chosen")


def choose(play: Play, unit: Unit) -> Procedure[None]:
    play.require(play.settle("skill", unit), f"{unit.name} has no skill left to choose.")
    ask, among = f"A skill for {unit.name}", _choices(play, unit)
    trait = yield from Choose("skill", ask, among, lambda t: _option(play, unit, t), noun=SKILL)
    play.title(ask)
    yield from _take(play, unit, trait)


def actions(game: Skirmish) -> list[Action]:
    return [on_unit("skill", "Choose a skill", choose, (*STEPS, "stat"), when=is_due("skill"), rule="Hero advances")]
