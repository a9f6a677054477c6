"""The game, as the companion sees it. Each hook loads its rules when it is first called."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from companion.core.actions import Action
from companion.core.book import Rule, UnitType, Ware
from companion.core.cards import Card
from companion.core.play import Play
from companion.core.ruleset import Reminder, Setting, Tracked
from companion.core.state import Campaign, Change, Effect, Figure, Gang, Holder, Unit
from companion.core.steps import Procedure
from companion.core.values import Stat
from rulesets.common.skirmish import OWN_STRENGTH, Hook, Skirmish
from rulesets.mordheim import warband
from rulesets.mordheim.warriors import (
    CULT,
    FLOORED,
    GOLD,
    INJURY_DUE,
    KNOCKED_DOWN,
    SHARDS,
    STUNNED,
    UNDEAD,
    XP,
    is_hired,
)

# In the order of the menus. The attack goes ahead of the common actions.
_WITH_ACTIONS = (
    "attack", "casting", "harm", "psychology", "items", "injuries", "captives", "advances", "skills",
    "exploration", "trading", "veterans", "hired_swords", "aftermath",
)  # fmt: skip
_WEIGHED_DOWN = Effect(name="Heavy armour and shield", changes=(Change(stat="M", by=-1),))


class Mordheim(Skirmish):
    id, title, order = "mordheim", "Mordheim", 2
    roster_systems = "mordheim"
    data = Path(__file__).parent / "data"
    gang_noun, unit_noun, money = "warband", "warrior", GOLD
    phases = ("Recovery", "Movement", "Shooting", "Combat")
    has_turns = has_squads = asks_rating = True
    stats = (
        Stat("M", "inches", 1, title="Movement"),
        Stat("WS", low=1, high=10, title="Weapon Skill"),
        Stat("BS", low=1, high=10, title="Ballistic Skill"),
        Stat("S", low=1, high=10, title="Strength"),
        Stat("T", low=1, high=10, title="Toughness"),
        Stat("W", low=1, high=10, title="Wounds"),
        Stat("I", low=1, high=10, title="Initiative"),
        Stat("A", low=1, high=10, title="Attacks"),
        Stat("Ld", low=1, high=10, title="Leadership"),
        Stat("Sv", "target", 2, 7, "Armour save", brief=False),
    )
    weapon_stats = (
        Stat("Range", "inches", words="Melee"),
        Stat("S", low=1, title="Strength", words=OWN_STRENGTH),
        Stat("AP", low=None, title="Save modifier, besides that for Strength"),
    )
    usual_stats = {"M": '4"', "WS": "3", "BS": "3", "S": "3", "T": "3", "W": "1", "I": "3", "A": "1", "Ld": "7"}
    target_stats = {"WS": "3", "T": "3", "Sv": "-", "W": "1"}
    gang_types = {
        CULT: ("possessed", "cult", "The Possessed"),
        "Reikland Mercenaries": ("mercenaries", "Reikland", "Reiklanders"),
        "Middenheim Mercenaries": ("Middenheim", "Middenheimers"),
        "Marienburg Mercenaries": ("Marienburg", "Marienburgers"),
        "Witch Hunters": (),
        "Sisters of Sigmar": ("sisters",),
        UNDEAD: (),
        "Skaven": ("Clan Eshin",),
    }
    gang_counters = (Tracked(GOLD, "gold", 500), Tracked(SHARDS, "shards"))
    unit_counters = (Tracked(XP, "XP"),)
    settings = (
        Setting("rituals", ("source", "rulebook"), "Which Chaos Rituals: the source's six differ from the rulebook's"),
        Setting("eye-of-god", ("every-turn", "once"), "Whether Eye of God may succeed more than once in a battle"),
        Setting("shadowlord", ("no", "yes"), "Optional rule: Rewards of the Shadowlord, in place of a skill"),
    )
    extra_steps = {
        "recruit": ("mutations", "spell", "arms"),
        "set": ("heir",),
        "battle": ("scenario-roll", "old-wound"),
        "rewards": ("shards", "gold", "credits", "xp", "feats"),
    }

    def list_actions(self) -> Iterable[Action]:
        attack, *own = self.actions_in(__package__, _WITH_ACTIONS)
        return [attack, *super().list_actions(), *own]

    def pages(self, campaign: Campaign) -> Iterable[Rule]:
        from rulesets.mordheim import lookup

        return lookup.pages(self.book(campaign))

    def rating_items(self, campaign: Campaign, gang: Gang) -> list[tuple[str, int]]:
        return [(unit.name, warband.rating(self, campaign, unit)) for unit in campaign.roster(gang.id)]

    def accounts(self, campaign: Campaign, gang: Gang) -> dict[str, list[tuple[str, int]]]:
        return super().accounts(campaign, gang) | {"cost": warband.costs(campaign, gang)}

    def problems(self, campaign: Campaign, gang: Gang) -> list[str]:
        return warband.problems(self, campaign, gang)

    def due(self, campaign: Campaign, gang: Gang) -> Iterable[Reminder]:
        from rulesets.mordheim import reminders

        return reminders.due(self, campaign, gang)

    def passing_effects(self, campaign: Campaign, figure: Figure) -> Sequence[Effect]:
        gear = campaign.unit_of(figure.id).gear
        if any("heavy" in item.facts for item in gear) and any(item.fact("slot") == "shield" for item in gear):
            return (_WEIGHED_DOWN,)
        return ()

    def states(self, card: Card) -> list[str]:
        due = card.battle and any(card.battle.tally(INJURY_DUE, figure.id) for figure in card.unit.figures)
        return ["Injury roll"] if due else []

    def opted(self, play: Play) -> None:
        from rulesets.mordheim import magic

        magic.switch_rituals(play)

    def founded(self, play: Play) -> None:
        from rulesets.mordheim import founding

        founding.founded(play)

    def type_barred(self, play: Play, kind: UnitType) -> str:
        from rulesets.mordheim import founding

        return super().type_barred(play, kind) or founding.type_barred(play, kind)

    def sizes(self, kind: UnitType) -> tuple[int, int] | None:
        return (1, kind.number("group", 5)) if kind.role == "henchman" else None

    def recruited(self, play: Play, unit: Unit, kind: UnitType) -> Hook:
        from rulesets.mordheim import founding

        return founding.recruited(play, unit, kind)

    def takes_gear(self, unit: Unit) -> bool:
        return not is_hired(unit) and "natural weapons" not in unit.keywords

    def price(self, play: Play, holder: Holder, ware: Ware) -> int:
        from rulesets.mordheim import equipment

        return equipment.price(play, holder, ware)

    def ware_barred(self, play: Play, holder: Holder, ware: Ware) -> str:
        from rulesets.mordheim import equipment

        return equipment.ware_barred(play, holder, ware)

    def carry_barred(self, play: Play, figure: Figure, ware: Ware) -> str:
        from rulesets.mordheim import equipment

        return equipment.carry_barred(play, figure, ware)

    def given(self, play: Play, holder: Holder, ware: Ware) -> None:
        from rulesets.mordheim import equipment

        equipment.given(play, holder, ware)

    def edited(self, play: Play, holder: Holder) -> Procedure[None]:
        from rulesets.mordheim import experience, leader

        if isinstance(holder, Unit):
            experience.owe_advances(play, holder)
            yield from leader.succeed(play)

    def scenario(self, play: Play) -> Procedure[str]:
        from rulesets.mordheim import scenarios

        return scenarios.choose(play)

    def battle_begins(self, play: Play) -> Hook:
        from rulesets.mordheim import scenarios

        return scenarios.take_the_field(play)

    def turn_begins(self, play: Play) -> None:
        from rulesets.mordheim import harm

        harm.recover(play)

    def afflicted(self, play: Play, before: Figure) -> None:
        if any(map(play.now(before).effect, (KNOCKED_DOWN, STUNNED))):
            play.set_tally(FLOORED, before, 1)

    def out_of_wounds(self, play: Play, figure: Figure) -> bool:
        play.tally(INJURY_DUE, figure)
        play.say("an injury roll is due")
        return False

    def fell(self, play: Play, figure: Figure, by: Unit | None) -> None:
        from rulesets.mordheim import harm

        harm.fell(play, figure)

    def killed(self, play: Play, unit: Unit, rank: str, victim: Figure | None) -> None:
        from rulesets.mordheim import experience

        experience.killed(play, unit, victim)

    def has_rewards(self, play: Play) -> bool:
        from rulesets.mordheim import scenarios

        return scenarios.has_rewards(scenarios.scenario_of(play, play.last_battle))

    def reward(self, play: Play) -> Hook:
        from rulesets.mordheim import scenarios

        return scenarios.reward(play)

    def battle_ends(self, play: Play) -> None:
        from rulesets.mordheim import items

        items.wear_off(play)

    def aftermath(self, play: Play) -> None:
        from rulesets.mordheim import aftermath

        aftermath.fill_the_list(play)
