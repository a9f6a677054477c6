"""Spending XP: chosen advancements, skills, and the Ganger's roll."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from companion.core.actions import Action, between_battles, on_unit
from companion.core.book import Row, Trait
from companion.core.errors import Refusal
from companion.core.play import Play
from companion.core.rolls import Roll, Throw, on_table
from companion.core.state import Campaign, Change, Effect, Id, Unit
from companion.core.steps import UNLISTED, Answer, Choose, Option, Procedure, maybe
from companion.core.values import number_in
from rulesets.common.figures import by_id, is_a
from rulesets.common.skirmish import Skirmish, rules
from rulesets.common.when import is_due
from rulesets.necromunda import sequence, specialists
from rulesets.necromunda.fighters import ADVANCES, GANGER_XP, is_2023, rolls_to_advance
from rulesets.necromunda.leader import ADVANCEMENT
from rulesets.necromunda.wyrd import CULT_POWERS

PAGE = "Advancements"


class Rise(NamedTuple):
    """What a characteristic's advancement costs, the best that it can be, and how far above its type's it may go."""

    xp: int
    credits: int
    best: int
    room: int = 9


RISES = {
    "M": Rise(5, 10, 8, 2), "WS": Rise(6, 20, 2), "BS": Rise(6, 20, 2), "S": Rise(8, 30, 6, 2),
    "T": Rise(8, 30, 6, 2), "W": Rise(12, 45, 6, 1), "I": Rise(5, 10, 2), "A": Rise(12, 45, 10, 1),
    "Ld": Rise(4, 10, 3), "Cl": Rise(4, 10, 3), "Wil": Rise(3, 5, 3), "Int": Rise(3, 5, 3),
}  # fmt: skip


class Lesson(NamedTuple):
    """A way to learn a skill. `sets` is the fact of the fighter's type that lists them, or empty for any."""

    name: str
    xp: int
    credits: int
    sets: str
    chosen: bool = False


PRIMARY = Lesson("Random Primary skill", 6, 20, "primary")
CHAMPION = Lesson("Promotion to Champion", 12, 40, "primary")
LESSONS = (
    Lesson("Primary skill", 9, 20, "primary", chosen=True),
    PRIMARY,
    Lesson("Secondary skill", 12, 35, "secondary", chosen=True),
    Lesson("Random Secondary skill", 9, 35, "secondary"),
    Lesson("Random skill of any set", 15, 50, ""),
    CHAMPION,
)
_OPEN_SETS = ("Agility", "Brawn", "Combat", "Cunning", "Ferocity", "Leadership", "Savant", "Shooting")


def has_xp_to_spend(unit: Unit) -> bool:
    least = min(rise.xp for rise in RISES.values())
    return unit.count("xp") >= least and not unit.fate and not rolls_to_advance(unit)


def offer(play: Play) -> None:
    if not play.owed("spend") and any(map(has_xp_to_spend, play.roster)):
        play.owe("Spend XP", "spend", kind="offered", order=ADVANCES + 1, rule="Advancements")


def _capped(play: Play, unit: Unit, stat: str) -> str:
    """Why the characteristic cannot rise, if it cannot."""
    rise, card = RISES[stat], play.card(unit, lasting=True)
    if (now := number_in(card.stat(stat))) is None:
        return f"{unit.name} has no {stat} to improve."
    base = number_in((rules(play).type_of(play.campaign, unit).stats or unit.stats).get(stat, "")) or now
    full = now <= rise.best if card.stat(stat).endswith("+") else now >= min(rise.best, base + rise.room)
    return f"{unit.name}'s {stat} can go no further than {card.stat(stat)}." if full else ""


def _xp_for(unit: Unit, stat: str) -> int:
    earlier = sum(effect.fact("stat") == stat for effect in unit.of_kind(ADVANCEMENT))
    return RISES[stat].xp + (0 if is_a(unit, "juve", "prospect") else 2 * earlier)


def _short(unit: Unit, xp: int) -> str:
    has = unit.count("xp")
    return f"That costs {xp} XP and {unit.name} has {has}: {xp - has} short." if xp > has else ""


def _pay(play: Play, unit: Unit, xp: int) -> None:
    play.count(unit, "xp", -min(xp, unit.count("xp")))
    play.say(f"{xp} XP")


def _raise(play: Play, unit: Unit, stat: str) -> None:
    credits, change = RISES[stat].credits, Change(stat=stat, by=1)
    effect = Effect(name=f"+1 {stat}", kind=ADVANCEMENT, changes=(change,), cost=credits, facts={"stat": stat})
    play.gain(unit, effect)
    play.say(f"{stat} {play.card(unit, lasting=True).stat(stat)}, +{credits} credits of value")


def skill_sets(play: Play) -> dict[str, list[Trait]]:
    """Each set's skills, in the order of the D6."""
    sets: dict[str, list[Trait]] = {}
    for trait in sorted((t for t in play.book.traits.values() if t.fact("set")), key=lambda t: t.number("roll")):
        sets.setdefault(trait.fact("set"), []).append(trait)
    return sets | {CULT_POWERS: [play.book.traits[row.trait] for row in play.book.tables[CULT_POWERS].rows]}


def _access(play: Play, unit: Unit, lesson: Lesson) -> tuple[str, ...]:
    """A fighter whose type is not listed may take any of the common sets."""
    kind = rules(play).type_of(play.campaign, unit)
    if not lesson.sets:
        return tuple(dict.fromkeys((*_OPEN_SETS, *kind.names("primary"), *kind.names("secondary"))))
    return kind.names(lesson.sets) or _OPEN_SETS


def _learn(play: Play, unit: Unit, skill: Trait, credits: int) -> None:
    play.gain(unit, skill, cost=credits, facts=skill.facts | {ADVANCEMENT: 1})
    play.say(f"{skill.name}, +{credits} credits of value")


def _random_skill(play: Play, unit: Unit, lesson: Lesson) -> Procedure[Trait]:
    sets = skill_sets(play)
    left = {
        name: name for name in _access(play, unit, lesson) if any(not unit.effect(s.name) for s in sets.get(name, ()))
    }
    if not left:
        raise Refusal(f"{unit.name} knows every skill of those sets.")
    name = yield from Choose(
        "set", f"A skill for {unit.name}, from which set?", left, default=next(iter(left)), noun="skill set"
    )
    skills = sets[name]

    def place(throw: Throw) -> int:
        return (throw.total - 1) % len(skills)

    rolled = yield from Roll(
        "skill-roll", f"A random {name} skill", f"D{max(len(skills), 2)}", place, lambda n: skills[n].name,
        again=lambda throw: bool(unit.effect(skills[place(throw)].name)), hint="One already known is rolled again.",
    )  # fmt: skip
    return skills[rolled]


def _lesson_barred(play: Play, unit: Unit, lesson: Lesson) -> str:
    if lesson.chosen and lesson.sets == "secondary" and not is_2023(play):
        return "In the 2018 rules a Secondary skill is rolled, not chosen."
    if lesson is CHAMPION and not is_a(unit, "specialist"):
        return "Only a Specialist can become a Champion in this way."
    return _short(unit, lesson.xp)


def _skill_step(
    play: Play, unit: Unit, lessons: list[Lesson], *, optional: bool
) -> Choose[tuple[Trait, Lesson] | None]:
    sets, among = skill_sets(play), dict[str, tuple[Trait, Lesson]]()
    for name, skills in sets.items():
        lesson = next((lesson for lesson in lessons if name in _access(play, unit, lesson)), None)
        for skill in skills:
            if lesson or skill.name not in among:
                among[skill.name] = skill, lesson or lessons[0]._replace(sets="")

    def describe(choice: tuple[Trait, Lesson] | None) -> Option:
        if choice is None:
            return Option("None")
        skill, lesson = choice
        if unit.effect(skill.name) or not lesson.sets:
            why = "already has" if unit.effect(skill.name) else "cannot choose"
            return Option(skill.name, barred=f"{unit.name} {why} {skill.name}.", rank=UNLISTED)
        barred = _lesson_barred(play, unit, lesson)
        return Option(skill.name, f"{lesson.xp} XP  {skill.text}", skill.aliases, barred, page=skill.name)

    ask = f"Which skill does {unit.name} learn?"
    if optional:
        return maybe("skill", ask, among, describe, quiet=True)
    return Choose("skill", ask, among, describe, browse=True)


def _chosen(play: Play, unit: Unit) -> Procedure[None]:
    """A line may name the skill straight away. The menu leads there through `stat`."""

    def describe(choice: str | Lesson) -> Option:
        if isinstance(choice, Lesson):
            barred = _lesson_barred(play, unit, choice)
            return Option(
                choice.name, f"{choice.xp:>2} XP  +{choice.credits} credits", barred=barred, rank=bool(barred)
            )
        xp, title = _xp_for(unit, choice), play.game.stat_named[choice].title
        barred = _capped(play, unit, choice) or _short(unit, xp)
        return Option(choice, f"{xp:>2} XP  +{RISES[choice].credits} credits  {title}", (title,), barred, bool(barred))

    picked = yield from _skill_step(play, unit, [lesson for lesson in LESSONS if lesson.chosen], optional=True)
    if not picked:
        among: dict[str, str | Lesson] = {stat: stat for stat in RISES}
        among |= {lesson.name: lesson for lesson in LESSONS}
        ask = f"{unit.name} has {unit.count('xp')} XP. Spend it on what?"
        choice = yield from Choose("stat", ask, among, describe, noun="advancement", rule=PAGE)
        if isinstance(choice, str):
            _pay(play, unit, _xp_for(unit, choice))
            return _raise(play, unit, choice)
        if choice.chosen:
            picked = yield from _skill_step(play, unit, [choice], optional=False)
        picked = picked or ((yield from _random_skill(play, unit, choice)), choice)
    skill, lesson = picked
    _pay(play, unit, lesson.xp)
    _learn(play, unit, skill, lesson.credits)
    if lesson is CHAMPION:
        play.edit(
            unit, keywords=("champion", *(w for w in unit.keywords if w.casefold() not in ("ganger", "specialist")))
        )
        play.say("now a Champion")


class _IfRolled(Roll[Row | None]):
    """A roll that the player may leave out, and that the app never makes for them."""

    def usual(self) -> Answer:
        return Answer(by="default")

    def accept(self, answer: Answer) -> tuple[Row | None, Answer, Sequence[str]]:
        return (None, answer, ()) if answer.by == "default" else Roll.accept(self, answer)


def _open_in(play: Play, unit: Unit, row: Row) -> dict[str, str]:
    return {stat: stat for stat in row.names("stats") if stat in RISES and not _capped(play, unit, stat)}


def _stat_option(play: Play, stat: str) -> Option:
    title = play.game.stat_named[stat].title
    return Option(stat, title, (title,))


def _rolled(play: Play, unit: Unit) -> Procedure[None]:
    """A `stat` that is named before the roll needs typed dice that allow it."""
    short, describe = _short(unit, GANGER_XP), partial(_stat_option, play)
    play.require(not short, short)
    stats = {stat: stat for stat in RISES}
    named = yield from maybe("stat", "Name the characteristic first", stats, describe, "Roll", quiet=True)
    _pay(play, unit, GANGER_XP)
    roll = on_table("roll", play.book.tables["Ganger advancement"], f"Advancement for {unit.name}")
    if named:
        given = yield from _IfRolled(roll.name, roll.ask, roll.dice, roll.read, rule=roll.rule)
        play.require(bool(given), f"{unit.name} is a Ganger, whose advancement is rolled: give roll=.")
        if given:
            rule = _capped(play, unit, named) or f"That roll gives {given.name}, not {named}."
            play.require(named in _open_in(play, unit, given), rule)
        return _raise(play, unit, named)
    if left := _open_in(play, unit, (yield from roll)):
        stat = yield from Choose("pick", f"Improve which of {unit.name}'s?", left, describe, default=next(iter(left)))
        return _raise(play, unit, stat)
    specialists.promote(play, unit)
    play.say("now a Specialist")
    if is_2023(play):
        _learn(play, unit, (yield from _random_skill(play, unit, PRIMARY)), PRIMARY.credits)
    else:
        play.gain(unit, Effect(name="Specialist", kind=ADVANCEMENT))


def advance(play: Play, unit: Unit) -> Procedure[None]:
    if is_a(unit, "spawn"):
        raise Refusal("A Chaos Spawn never advances.")
    play.require(not play.campaign.open_battle(unit.gang), "Advancements are bought between battles.")
    play.title(f"{unit.name} advances")
    play.settle("advance", unit)
    yield from (_rolled if rolls_to_advance(unit) else _chosen)(play, unit)
    if not any(map(has_xp_to_spend, play.roster)):
        play.settle("spend")
    sequence.refresh(play)


def spend(play: Play) -> Procedure[None]:
    able = by_id(filter(has_xp_to_spend, play.roster))
    unit = yield from maybe(
        "fighter", "Who spends XP?", able, lambda u: Option(u.name, f"{u.count('xp')} XP"), "Nobody, for now", rule=PAGE
    )
    if unit:
        return (yield from advance(play, unit))
    play.settle("spend")
    play.title("XP is saved for later")


def _can_advance(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    if not unit or not between_battles(campaign, gang, unit):
        return False
    return has_xp_to_spend(unit) or unit.count("xp") >= GANGER_XP


def actions(game: Skirmish) -> list[Action]:
    steps = ("stat", "skill", "roll", "pick", "set", "skill-roll")
    return [
        on_unit("advance", "Advance", advance, steps, key="V", when=_can_advance, rule=PAGE),
        Action("spend", "Spend XP", spend, ("fighter", *steps), "fighter", when=is_due("spend"), rule=PAGE),
    ]
