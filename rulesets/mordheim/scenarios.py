"""The scenario, what happens as a warband takes the field, and what the scenario gives."""

from companion.core.book import Row
from companion.core.play import Play
from companion.core.rolls import check, on_table
from companion.core.state import Battle
from companion.core.steps import ChooseMany, Option, Procedure, maybe, number
from rulesets.common.battle import reward_gang
from rulesets.common.figures import by_id, crew
from rulesets.mordheim import experience
from rulesets.mordheim.warriors import GOLD, NO_ROUT, SHARDS, fought, warrior_option

TABLE = "Scenarios"
_ROLL = "Roll"


def choose(play: Play) -> Procedure[str]:
    table = play.book.tables[TABLE]
    names = {name: name for name in (_ROLL, *(row.name for row in table.rows if not row.does))}

    def describe(name: str) -> Option:
        return Option(name, table.dice, ("random",)) if name == _ROLL else Option(name, page=name)

    name = yield from maybe("scenario", "Scenario", names, describe, "None", other=str, quiet=True, rule=TABLE)
    if name == _ROLL:
        row = yield from on_table("scenario-roll", table)
        return row.name
    return name or ""


def scenario_of(play: Play, battle: Battle) -> Row:
    name = battle.fact("scenario")
    rows = play.book.tables[TABLE].rows if name else ()
    return next((row for row in rows if row.name == name), Row(name=name, roll=0))


def take_the_field(play: Play) -> Procedure[None]:
    battle = play.battle
    if NO_ROUT in scenario_of(play, battle).facts:
        play.edit(battle, facts={NO_ROUT: 1})
    for unit in crew(play):
        if unit.effect("Old Battle Wound"):
            ask, labels = f"{unit.name}'s Old Battle Wound", ("misses the battle", "fights")
            if not (yield from check("old-wound", ask, "D6", 2, labels=labels, who=unit.id)):
                play.tally("absent", unit)
                play.count(unit, "misses", 1)
                play.say(f"{unit.name}'s old wound keeps him away")
    for effect in play.gang.effects:
        if "next-battle" in effect.facts:
            play.lose(play.gang, effect)
            play.gain(play.gang, effect, until="battle")
        for rival in (play.campaign.gangs[id] for id in battle.gangs):
            if rival.type in effect.names("hated-by") and play.lose(play.gang, effect.name):
                play.gain(rival, "Righteous Anger", until="battle", facts={"hates": (play.gang_id,)})


def has_rewards(scenario: Row) -> bool:
    return SHARDS in scenario.facts or "heroes" in scenario.facts


def reward(play: Play) -> Procedure[None]:
    """Only what the scenario offers is asked for. The rest can still be typed."""
    battle = play.last_battle
    scenario, took_part = scenario_of(play, battle), [unit for unit in play.roster if fought(battle, unit)]
    yield from reward_gang(play, "shards", SHARDS, quiet=SHARDS not in scenario.facts)
    yield from reward_gang(play, "gold", GOLD, quiet=True)
    yield from reward_gang(play, "credits", GOLD, quiet=True)
    if xp := (yield from number("xp", "More XP for each who fought", 0, 0, 99, quiet=True)):
        for unit in took_part:
            experience.award(play, unit, xp, aloud=False)
        play.say(f"+{xp} XP each from the scenario")
    for unit in (
        yield from ChooseMany(
            "feats", "Who earned the scenario's XP? Once for each point.", by_id(took_part), warrior_option,
            noun="warrior", repeat=True, quiet="heroes" not in scenario.facts, hint=scenario.text,
        )
    ):  # fmt: skip
        experience.award(play, unit, 1)
