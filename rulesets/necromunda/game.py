"""The game, as the companion sees it. Each hook loads its rules when it is first called."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from companion.core.actions import Action
from companion.core.book import Chapter, UnitType, Ware
from companion.core.cards import Card, Weapon
from companion.core.play import Play
from companion.core.ruleset import Reminder, Setting, Tracked
from companion.core.state import Campaign, Change, Effect, Figure, Gang, Holder, Unit
from companion.core.steps import Procedure
from companion.core.values import Stat
from rulesets.common.figures import is_a
from rulesets.common.skirmish import Hook, Skirmish
from rulesets.necromunda import weapons
from rulesets.necromunda.fighters import CAPTIVE, FLESH, GRINDERS, HARM_STEPS, HELOTS, HOUSES, INJURY_DIE, REWARDS

# The modules that have actions, in the order of the menus. The attack goes ahead of the common ones.
_MODULES = (
    "attack", "hits", "harm", "ammo", "movement", "checks", "wyrd", "priority", "nerve", "morale", "recovery",
    "aftermath", "salvage", "injuries", "doc", "capture", "spawn", "income", "territories", "ritual", "captives",
    "trade", "advancement", "specialists", "leader", "founding",
)  # fmt: skip
_INJURY = ("roll", "xp", "mask", "by-chaos", "daemon", "mutate", "instead", "count", "spawn")
_STATES = {"Critical Injury": "Critical", "Captured": "Captured", "Convalescence": "Convalescent"}


class Necromunda(Skirmish):
    id, title, order = "necromunda", "Necromunda", 1
    data = Path(__file__).parent / "data"
    unit_noun, money, ready_name = "fighter", "credits", "Ready"
    phases = ("Priority", "Action", "End")
    stats = (
        Stat("M", "inches", 1, title="Movement"),
        Stat("WS", "target", 2, 6, "Weapon Skill"),
        Stat("BS", "target", 2, 6, "Ballistic Skill"),
        Stat("S", low=1, title="Strength"),
        Stat("T", low=1, title="Toughness"),
        Stat("W", low=1, title="Wounds"),
        Stat("I", "target", 2, 6, "Initiative", brief=False),
        Stat("A", low=1, title="Attacks"),
        Stat("Ld", "target", 3, 10, "Leadership", brief=False),
        Stat("Cl", "target", 3, 10, "Cool", brief=False),
        Stat("Wil", "target", 3, 10, "Willpower", brief=False),
        Stat("Int", "target", 3, 10, "Intelligence", brief=False),
        Stat("Sv", "target", 2, 7, "Save", brief=False),
    )
    weapon_stats = (
        Stat("Short", "inches", title="Short range", words="E|T"),
        Stat("Long", "inches", title="Long range", words=r"E|T|Sx\d"),
        Stat("AccS", low=None, title="Accuracy at Short range"),
        Stat("AccL", low=None, title="Accuracy at Long range"),
        Stat("S", low=1, title="Strength", words=r"S([+-]\d)?|\*"),
        Stat("AP", low=None, title="Armour Piercing"),
        Stat("D", title="Damage", words=r"\*"),
        Stat("Am", "target", 2, title="Ammo", words=r"\*"),
    )
    usual_stats = {
        "M": '5"', "WS": "4+", "BS": "4+", "S": "3", "T": "3", "W": "1", "I": "4+", "A": "1",
        "Ld": "7+", "Cl": "7+", "Wil": "7+", "Int": "7+",
    }  # fmt: skip
    target_stats = {"T": "3", "Sv": "-", "W": "1"}
    gang_types = {
        HELOTS: ("helot", "Helot Chaos Cult", "Chaos Cult"),
        GRINDERS: ("corpse grinder", "grinder"),
        **{house: (f"House {house}",) for house in HOUSES},
    }
    gang_counters = (Tracked("credits", "credits", 1000), Tracked("reputation", "Reputation", 1, 1))
    unit_counters = (Tracked("xp", "XP"),)
    rewards_order = REWARDS
    # The id that is ruled out is the 1995 game's, whose characteristics run the other way.
    roster_systems = r"necromunda(?!.*d18e75d8)|yaktribe"
    victims = ("leader", "champion")
    settings = (
        Setting("edition", ("2018", "2023"), "The edition of the injury table, XP, capture and the Houses' fighters"),
        Setting("favour-lasts", ("until-lost", "one-battle"), "How long a god's favour gives its benefits"),
        Setting("grinder-rituals", ("yes", "no"), "House rule: Corpse Grinders may hold Dark Rituals to Khorne"),
        Setting("law-and-misrule", ("no", "yes"), "A Law and Misrule campaign, where Chaos is fixed to Misrule"),
    )
    dice = {
        "Injury": INJURY_DIE,
        "Firepower": ("1 hit and Ammo", "1 hit", "1 hit", "2 hits", "2 hits", "3 hits"),
        "Scatter": ("Arrow", "Arrow", "Arrow", "Arrow", "Hit", "Hit"),
    }
    extra_steps = {
        "gang": ("chaos", "patron"),
        "recruit": ("skill", "power"),
        "set": ("spawn",),
        "activate": ("shed", *HARM_STEPS, "helpers", "prone", "douse", "insanity", "will", "int", "madness"),
        "down": ("bounty",),
        "rewards": ("credits", "reputation", "xp"),
        "injury": _INJURY,
    }

    def list_actions(self) -> Iterable[Action]:
        attack, *own = self.actions_in(__package__, _MODULES)
        return [attack, *super().list_actions(), *own]

    def chapters(self, section: str) -> Iterable[Chapter]:
        if section != "types":
            return super().chapters(section)
        from rulesets.necromunda import specialists

        return map(specialists.with_types, super().chapters(section))

    def passing_effects(self, campaign: Campaign, figure: Figure) -> Sequence[Effect]:
        battle = campaign.open_battle(campaign.unit_of(figure.id).gang)
        if battle and (flesh := battle.tally(FLESH, figure.id)) and not figure.effect("Iron Man"):
            return [Effect(name="Flesh Wound", changes=(Change(stat="T", by=-flesh, low=0),))]
        return ()

    def states(self, card: Card) -> list[str]:
        if card.battle:
            flesh = card.battle.tally(FLESH, card.figure.id)
            return [f"{flesh} flesh"] if flesh else []
        return [word for name, word in _STATES.items() if card.has(name)]

    def finish_weapon(self, card: Card, weapon: Weapon) -> None:
        weapons.finish(card, weapon)

    def accounts(self, campaign: Campaign, gang: Gang) -> dict[str, list[tuple[str, int]]]:
        stash = [(f"{item.name} (Stash)", item.cost) for item in gang.gear]
        wealth = [("Gang Rating", self.rating(campaign, gang)), ("Credits", gang.count("credits")), *stash]
        return super().accounts(campaign, gang) | {"wealth": wealth}

    def problems(self, campaign: Campaign, gang: Gang) -> list[str]:
        from rulesets.necromunda import limits

        return limits.problems(campaign, gang)

    def due(self, campaign: Campaign, gang: Gang) -> Iterable[Reminder]:
        from rulesets.necromunda import reminders

        return reminders.due(campaign, gang)

    def opted(self, play: Play) -> None:
        from rulesets.necromunda import favour

        favour.align_all(play)

    def founded(self, play: Play) -> Hook:
        from rulesets.necromunda import founding

        return founding.founded(play)

    def hires(self, play: Play, kind: UnitType) -> bool:
        return super().hires(play, kind) and kind.fact("edition") in ("", play.option("edition"))

    def type_barred(self, play: Play, kind: UnitType) -> str:
        from rulesets.necromunda import limits

        if super().hires(play, kind) and not self.hires(play, kind):
            return (
                f"{kind.name} is in the {kind.fact('edition')} lists, and needs option edition={kind.fact('edition')}."
            )
        return super().type_barred(play, kind) or limits.type_barred(play, kind)

    def recruited(self, play: Play, unit: Unit, kind: UnitType) -> Hook:
        from rulesets.necromunda import founding

        return founding.recruited(play, unit, kind)

    def takes_gear(self, unit: Unit) -> bool:
        return not is_a(unit, "spawn", "pet")

    def ware_barred(self, play: Play, holder: Holder, ware: Ware) -> str:
        from rulesets.necromunda import limits

        return limits.ware_barred(play, ware)

    def carry_barred(self, play: Play, figure: Figure, ware: Ware) -> str:
        from rulesets.necromunda import limits

        return limits.carry_barred(play, play.campaign.unit_of(figure.id), ware)

    def given(self, play: Play, holder: Holder, ware: Ware) -> Hook:
        from rulesets.necromunda import limits

        limits.change_armour(play, holder, ware)
        return None

    def edited(self, play: Play, holder: Holder) -> Procedure[None]:
        from rulesets.necromunda import captives, mutations, sequence

        if isinstance(holder, Unit):
            yield from mutations.take_hold(play, holder)
            if play.now(holder).fate != CAPTIVE:
                captives.unlock(play, holder)
        sequence.refresh(play)

    def battle_begins(self, play: Play) -> Hook:
        from rulesets.necromunda import aftermath

        aftermath.battle_begins(play)
        return None

    def turn_begins(self, play: Play) -> None:
        from rulesets.necromunda import falls

        falls.move_on(play)

    def activated(self, play: Play, unit: Unit) -> Hook:
        from rulesets.necromunda import activation

        return activation.activated(play, unit)

    def afflicted(self, play: Play, before: Figure) -> None:
        from rulesets.necromunda import falls

        if isinstance(before, Unit):
            falls.note(play, before)

    def out_of_wounds(self, play: Play, figure: Figure) -> bool:
        from rulesets.necromunda import harm

        harm.out_of_wounds(play, figure)
        return False

    def fell(self, play: Play, figure: Figure, by: Unit | None) -> Hook:
        from rulesets.necromunda import aftermath

        aftermath.fell(play, play.campaign.unit_of(figure.id))
        return None

    def killed(self, play: Play, unit: Unit, rank: str, victim: Figure | None) -> Hook:
        from rulesets.necromunda import rewards

        return rewards.killed(play, unit, rank, victim)

    def reward(self, play: Play) -> Hook:
        from rulesets.necromunda import rewards

        return rewards.reward(play)

    def battle_ends(self, play: Play) -> Hook:
        from rulesets.necromunda import aftermath

        aftermath.note_the_injured(play)
        return None

    def aftermath(self, play: Play) -> Hook:
        from rulesets.necromunda import aftermath

        aftermath.fill_the_list(play)
        return None
