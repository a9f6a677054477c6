"""Rewards of the Shadowlord: an optional roll in place of a skill."""

from companion.core.play import Play
from companion.core.rolls import check, on_table
from companion.core.state import Change, Effect, Unit
from companion.core.steps import Choose, ChooseMany, Procedure, one_of
from rulesets.common.attack import amount
from rulesets.common.kit import to_stash
from rulesets.mordheim.equipment import ARMS
from rulesets.mordheim.leader import bury
from rulesets.mordheim.warriors import MUTATION, PROFILE, SKILL, named, trait_option

TABLE = "Rewards of the Shadowlord"


def _changed(play: Play, unit: Unit) -> Procedure[None]:
    if (yield from check("change", "A gift or a loss?", "D6", 2, labels=("a loss", "a mutation"))):
        among = named(play.book.traits.values(), MUTATION)
        trait = yield from Choose("mutation", "Which mutation?", among, trait_option, default=next(iter(among)))
        play.say(play.gain(unit, trait, cost=0).name)
    else:
        stat = yield from one_of("stat", "Lose a point of what?", PROFILE, "I")
        play.say(play.gain(unit, Effect(name=f"-1 {stat}", kind="injury", changes=(Change(stat=stat, by=-1),))).name)


def _possessed(play: Play, unit: Unit) -> Procedure[None]:
    play.gain(unit, "Daemonic Possession")
    known = {skill.name: skill for skill in unit.of_kind(SKILL)}
    if count := len(known) and min((yield from amount("count", "How many skills does he forget?", "D3")), len(known)):
        ask, usual = f"Forget {count}", list(known)[:count]
        for skill in (yield from ChooseMany("forget", ask, known, default=usual, least=count, most=count)):
            play.lose(unit, skill)
    for item in unit.gear:
        if item.kind in ARMS and "chaos" not in item.facts:
            play.drop(unit, item) if "bound" in item.facts else to_stash(play, unit, item)


def reward(play: Play, unit: Unit) -> Procedure[None]:
    row = yield from on_table("reward", play.book.tables[TABLE])
    play.say(row.name)
    if item := row.fact("item"):
        play.give(unit, play.book.gear[item].at(0))
    elif row.does == "lost":
        yield from bury(play, unit)
    elif row.does == "mutation":
        yield from _changed(play, unit)
    elif row.does == "possessed":
        yield from _possessed(play, unit)
