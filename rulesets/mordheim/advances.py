"""Advances, for Heroes and for groups."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.core.actions import Action, on_unit
from companion.core.book import Row
from companion.core.events import Added, Fielded, Removed
from companion.core.play import Play
from companion.core.rolls import Roll, on_table
from companion.core.state import Change, Effect, Unit
from companion.core.steps import ChooseMany, Procedure, maybe, one_of, words
from companion.core.values import number_in
from rulesets.common.figures import which_figure
from rulesets.common.muster import unused_name
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import is_due
from rulesets.mordheim import experience, harm, leader, magic, skills
from rulesets.mordheim.charts import chart
from rulesets.mordheim.warriors import MOST_HEROES, PROFILE, XP, for_warband, heroes, kind_of, trait_option

ADVANCE = "advance"


def can_rise(play: Play, unit: Unit, stat: str) -> bool:
    """Mutations and the like sit outside the maxima. A henchman's characteristic rises only once."""
    maxima = chart(play.book, "Racial maxima").get(kind_of(play, unit).fact("race") or "Human", ())
    most = dict(zip(PROFILE, maxima, strict=False)).get(stat, 10) + any(e.fact("raises") == stat for e in unit.effects)
    moves = [(e.kind, c.by) for e in unit.effects for c in e.changes if c.stat == stat and c.on == "figure"]
    if unit.models and any(kind == ADVANCE for kind, _ in moves):
        return False
    return (number_in(unit.stats.get(stat, "-")) or 0) + sum(by for k, by in moves if k in (ADVANCE, "injury")) < most


def _raise(play: Play, unit: Unit, stats: Sequence[str]) -> Procedure[None]:
    """The player picks, if there is a choice."""
    if not stats:
        return play.say("every characteristic is at its maximum")
    stat = yield from one_of("stat", f"{unit.name} gains +1 on which?", stats, stats[0], rule="Racial maxima")
    play.gain(unit, Effect(name=f"+1 {stat}", kind=ADVANCE, changes=(Change(stat=stat, by=1),)))
    play.say(f"+1 {stat}")


def _inherits(play: Play, unit: Unit) -> Procedure[bool]:
    """A leader's heir may take up his magic in place of this roll."""
    name = unit.fact(leader.INHERITS)
    spells = {row.trait: play.book.traits[row.trait] for row in magic.in_play(play, name).rows}
    ask = f"{unit.name} may take a spell in place of this advance"
    spell = yield from maybe("spell", ask, spells, trait_option, "Roll as usual", rule="Death of a leader")
    play.edit(unit, facts={leader.INHERITS: ""})
    if spell:
        magic.become_caster(play, unit, name)
        play.gain(unit, spell)
        play.say(spell.name)
    return spell is not None


def _hero(play: Play, unit: Unit) -> Procedure[None]:
    if unit.fact(leader.INHERITS) and (yield from _inherits(play, unit)):
        return
    row = yield from on_table("roll", play.book.tables["Hero advances"], f"Advance for {unit.name}")
    if row.does == "skill":
        return (yield from skills.take_or_wait(play, unit))
    stats = [stat for stat in row.names("stats") if can_rise(play, unit, stat)]
    if len(stats) > 1 and "rolled" in row.facts:
        pair = stats
        stats = [(yield from Roll("then", row.name, "D6", lambda throw: pair[throw.total > 3], hint=row.text))]
    yield from _raise(play, unit, stats or [stat for stat in PROFILE if can_rise(play, unit, stat)])


def _group(play: Play, unit: Unit, *, talent: bool) -> Procedure[None]:
    table = play.book.tables["Henchman advances"]
    talent = talent and len(heroes(play)) < MOST_HEROES
    rising = [stat for stat in PROFILE if can_rise(play, unit, stat)]

    def spent(row: Row) -> bool:
        return not talent if row.does == "talent" else not any(stat in rising for stat in row.names("stats"))

    if all(map(spent, table.rows)):
        return play.say(f"{unit.name} can advance no further")
    row = yield from on_table("roll", table, f"Advance for {unit.name}", spent)
    if row.does != "talent":
        return (yield from _raise(play, unit, [stat for stat in row.names("stats") if stat in rising]))
    yield from _promote(play, unit)
    if unit.id in play.campaign.units:
        yield from _group(play, play.now(unit), talent=False)


def _skill_lists(play: Play) -> Procedure[list[str]]:
    kinds = [kind for kind in play.book.types.values() if play.gang.type in kind.gangs and kind.role != "hired sword"]
    lists = {name: name for kind in kinds for name in for_warband(kind, "skills", play.gang)} or skills.COMMON_LISTS
    ask, two = "His two skill lists", list(lists)[:2]
    return (yield from ChooseMany("lists", ask, lists, noun="skill list", default=two, least=len(two), most=2))


def _promote(play: Play, group: Unit) -> Procedure[None]:
    """The Lad's Got Talent. He keeps what the group has, at the prices that were paid."""
    battle = play.campaign.last_battle(group.gang)
    well = [model for model in group.figures if not play.owed("injury", model)]
    model = yield from which_figure(group, first=(well or group.figures)[0], quiet=True)
    name = yield from words("name", "The new Hero's name", unused_name(play, f"{group.type or group.name} Hero"))
    lists = yield from _skill_lists(play)
    # The advances that the group has yet to roll are his too, besides the one for his talent.
    extra = 1 + experience.advances_due(play, play.now(group))
    hero = Unit(
        id=play.new_id("unit"), gang=group.gang, name=name, type=group.type, cost=group.cost + model.cost,
        keywords=("hero", *(word for word in group.keywords if word != "henchman")), stats=group.stats | model.stats,
        counters={XP: group.count(XP)} | model.counters,
        facts={"skills": tuple(lists), experience.ADVANCED_AT: group.count(XP), experience.EXTRA: extra},
    )  # fmt: skip
    play.emit(Added(hero))
    for item in (*group.gear, *model.gear):
        play.give(hero, item)
    for effect in (*group.effects, *model.effects):
        play.gain(hero, replace(effect, id=""))
    if battle and group.id in battle.crew:
        play.emit(Fielded(battle.id, hero.id))
        play.tally("down", hero, battle.tally("down", model.id))
    if play.settle("injury", model):
        harm.fell(play, hero)
    gone = group if len(group.figures) == 1 else model
    play.lapse(gone)
    play.emit(Removed(gone.id))
    play.say(f"The Lad's Got Talent: {name} is a Hero, with {' and '.join(lists)} skills")
    experience.owe_advances(play, hero)
    yield from leader.succeed(play)


def advance(play: Play, unit: Unit) -> Procedure[None]:
    play.require(not play.campaign.open_battle(unit.gang), "Advances are taken after the battle.")
    experience.spend_advance(play, unit)
    play.title(f"Advance for {unit.name}")
    yield from _group(play, unit, talent=True) if unit.models else _hero(play, unit)


def actions(game: Skirmish) -> list[Action]:
    steps = ("roll", "then", "stat", *skills.STEPS, "model", "name", "lists")
    return [
        on_unit(
            "advance",
            "Take an advance",
            advance,
            steps,
            key="V",
            when=is_due("advance"),
            rule="Experience",
            after=("injury",),
        )
    ]
