"""The game, as the companion sees it. Each hook loads its rules when it is first called."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from companion.core.actions import Action
from companion.core.book import Rule, UnitType, Ware
from companion.core.cards import Card
from companion.core.play import Play
from companion.core.ruleset import Reminder, Setting, Tracked
from companion.core.state import Campaign, Change, Effect, Figure, Gang, Gear, Holder, Unit
from companion.core.values import Stat
from rulesets.common.figures import FLED, WITHDRAWN
from rulesets.common.skirmish import OWN_STRENGTH, Hook, Skirmish, is_new
from rulesets.dark_streets import force, objective

_FROM_PAIN = (
    Effect(name="Feel No Pain", text="From its first pain token."),
    Effect(name="Furious Charge", text="From its second pain token."),
    Effect(name="Fearless", text="From its third pain token.", facts={"off-table": 1}),
)
_DRUGGED = Effect(name="Combat drugs", keywords=("drugged",))
_FIELD = Effect(name="Shadow field", changes=(Change(stat="Inv", best="2+"),))
_STEALTH = Effect(name="Stealth", text=f"From {force.EMBRACING}.", keywords=("stealth",))


class DarkStreets(Skirmish):
    id, title = "dark-streets", "Dark Streets of Commoragh"
    order = 3
    data = Path(__file__).parent / "data"
    roster_systems = r"40,?(000|k)\b.*\b5(e|th)\b|sys-9c90-407d-0876-14fb"
    rating_name, down_name = "points", "Down"
    phases, has_turns, has_squads = ("Movement", "Shooting", "Assault"), True, True
    stats = (
        Stat("M", "inches", title="Movement", brief=False),
        Stat("WS", high=10, title="Weapon Skill"),
        Stat("BS", high=10, title="Ballistic Skill"),
        Stat("S", low=1, high=10, title="Strength"),
        Stat("T", low=1, high=10, title="Toughness"),
        Stat("W", low=1, title="Wounds"),
        Stat("I", low=1, high=10, title="Initiative", brief=False),
        Stat("A", low=1, title="Attacks"),
        Stat("Ld", low=1, high=10, title="Leadership"),
        Stat("Sv", "target", 2, 7, "Armour save"),
        Stat("Inv", "target", 2, 7, "Invulnerable save", brief=False),
        Stat("AV", title="Armour: front, side and rear", words=r"\d\d/\d\d/\d\d", brief=False),
    )
    weapon_stats = (
        Stat("Range", "inches", words="Melee|Template|Flyover"),
        Stat("S", low=1, high=10, title="Strength", words=rf"{OWN_STRENGTH}|X|\*"),
        Stat("AP", low=1, title="Armour Piercing"),
    )
    usual_stats = {
        "M": '6"',
        "WS": "4",
        "BS": "4",
        "S": "3",
        "T": "3",
        "W": "1",
        "I": "5",
        "A": "1",
        "Ld": "8",
        "Sv": "5+",
    }
    target_stats = {"T": "3", "Sv": "5+", "W": "1", "Inv": "-", "WS": "4", "Ld": "8", "AV": "-"}
    gang_counters = (Tracked(force.RENOWN, "Gang Pool"),)
    unit_counters = (Tracked(force.RENOWN, "Renown"), Tracked(force.OBJECTIVES, "Obj"))
    asks_crew = False
    victims = ("vehicle",)
    keyword_hint = "A slot, such as Troops, is one."
    kill_hint = "A kill is a whole enemy unit, not a model."
    settings = (
        Setting("new-units", ("yes", "no"), "House rule: the Gang Pool may buy new units at their codex cost"),
        Setting(
            "leaders-by-roll", ("yes", "no"), "After creation, leaders in the upgrade tables need the Advance roll"
        ),
    )
    dice = {"Scatter": ("Arrow", "Arrow", "Arrow", "Arrow", "Hit", "Hit")}
    extra_steps = {"battle": ("enemy-points",), "end": ("fled", "objective")}

    def list_actions(self) -> Iterable[Action]:
        from rulesets.dark_streets import (
            advance,
            attack,
            battle,
            buyback,
            credit,
            members,
            morale,
            pain,
            progression,
            recovery,
            recruiting,
            renown,
            shopping,
            vehicles,
        )

        common = [replace(a, title="Casualties") if a.verb == "down" else a for a in super().list_actions()]
        common = [battle.KILL if action.verb == "kill" else action for action in common]
        spending = (progression, credit, shopping, members, advance, buyback)
        modules = (morale, vehicles, pain, battle, recovery, renown, *spending)
        own = [action for module in modules for action in module.actions()]
        return [*attack.actions(self), *common, *own, *recruiting.actions(self)]

    def pages(self, campaign: Campaign) -> Iterable[Rule]:
        from rulesets.dark_streets import paths

        return paths.pages(self.book(campaign))

    def accounts(self, campaign: Campaign, gang: Gang) -> dict[str, list[tuple[str, int]]]:
        units = force.units_of(campaign, gang.id)
        ready = [(u.name, sum(force.worth(u, f) for f in u.figures if not f.count("misses"))) for u in units]
        renown = [(unit.name, unit.count(force.RENOWN)) for unit in units if not force.is_transport(unit)]
        return super().accounts(campaign, gang) | {
            "fit to fight": [item for item in ready if item[1]],
            "Renown": [("Gang Pool", gang.count(force.RENOWN)), *renown],
        }

    def problems(self, campaign: Campaign, gang: Gang) -> list[str]:
        if not is_new(gang):
            return []
        from rulesets.dark_streets import limits

        return limits.problems(self.book(campaign), campaign, gang)

    def due(self, campaign: Campaign, gang: Gang) -> Iterable[Reminder]:
        battle = campaign.open_battle(gang.id)
        yield from objective.due(campaign, battle, gang) if battle else ()
        if names := force.absentees(campaign, gang.id):
            heading = "Not in this battle" if battle else "To miss the next battle"
            yield Reminder(", ".join(names), False, heading=heading, rule="Buying back")

    def gear_of(self, unit: Unit, model: Figure) -> tuple[Gear, ...]:
        return force.carried(unit, model)

    def passing_effects(self, campaign: Campaign, figure: Figure) -> Sequence[Effect]:
        unit = campaign.unit_of(figure.id)
        names = [item.name for item in force.carried(unit, figure)]
        effects = [_FIELD] if _FIELD.name in names and not unit.effect("Field down") else []
        if battle := campaign.open_battle(unit.gang):
            effects += [_DRUGGED] * (_DRUGGED.name in names)
            if force.feels_pain(unit, figure):
                effects += _FROM_PAIN[: battle.tally(force.PAIN, unit.id)]
            if figure.effect(force.EMBRACING) and force.is_vehicle(unit):
                effects.append(_STEALTH)
            if figure.effect("Wounded Fury") and (lost := battle.tally("wounds", figure.id)):
                effects.append(Effect(name="Wounded Fury", changes=(Change(stat="A", by=lost),)))
        return effects

    def states(self, card: Card) -> list[str]:
        battle, unit = card.battle, card.unit
        if not battle or card.figure is not unit:
            return []
        words = [how.capitalize() for how in (WITHDRAWN, FLED) if battle.tally(how, unit.id)]
        words += ["Objective"] * (objective.reached_by(battle, unit.gang) == unit.id)
        words += [f"{tokens} pain"] if (tokens := battle.tally(force.PAIN, unit.id)) else []
        return words + [f"no {item.name}" for item in unit.gear if battle.tally(force.SPENT, item.id)]

    def hires(self, play: Play, kind: UnitType) -> bool:
        return "of" not in kind.facts

    def sizes(self, kind: UnitType) -> tuple[int, int] | None:
        return (kind.number("fewest"), kind.number("largest")) if "fewest" in kind.facts else None

    def price(self, play: Play, holder: Holder, ware: Ware) -> int:
        squad = play.campaign.units.get(holder.id.partition("/")[0])
        prices = (ware.prices[name] for name in (holder.type, squad.type if squad else "") if name in ware.prices)
        return next(prices, ware.cost or min(ware.prices.values(), default=0))

    def type_barred(self, play: Play, kind: UnitType) -> str:
        from rulesets.dark_streets import limits

        return limits.type_barred(play, kind)

    def pay(self, play: Play, amount: int) -> None:
        from rulesets.dark_streets import purse

        purse.spend_as_usual(play, amount)

    def battle_begins(self, play: Play) -> Hook:
        from rulesets.dark_streets import battle

        return battle.begin(play)

    def turn_begins(self, play: Play) -> None:
        from rulesets.dark_streets import battle

        battle.turn_begins(play)

    def out_of_wounds(self, play: Play, figure: Figure) -> bool:
        from rulesets.dark_streets import vehicles

        if isinstance(figure, Unit) and force.is_vehicle(figure):
            vehicles.owe_damage(play, figure)
            return False
        return True

    def fell(self, play: Play, figure: Figure, by: Unit | None) -> Hook:
        from rulesets.dark_streets import battle

        battle.fell(play, figure, by)
        return None

    def killed(self, play: Play, unit: Unit, rank: str, victim: Figure | None) -> Hook:
        from rulesets.dark_streets import battle

        if victim is None:
            battle.destroyed(play, unit, vehicle=rank == "vehicle")
        return None

    def battle_ends(self, play: Play) -> Hook:
        from rulesets.dark_streets import battle

        return battle.end(play)

    def aftermath(self, play: Play) -> Hook:
        from rulesets.dark_streets import battle

        battle.aftermath(play)
        return None
