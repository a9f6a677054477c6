"""The game, as the companion sees it. Each hook loads its rules when it is first called."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from companion.core.actions import Action
from companion.core.book import UnitType
from companion.core.cards import Card, Weapon
from companion.core.play import Play
from companion.core.ruleset import Reminder, Tracked
from companion.core.state import Battle, Campaign, Effect, Figure, Gang, Unit
from rulesets.common.offers import offer
from rulesets.common.skirmish import Hook, Skirmish
from rulesets.forty_k import field, strength
from rulesets.forty_k.stats import MODEL, WEAPON


class FortyK(Skirmish):
    id, title, order = "40k", "Warhammer 40,000 (9th edition)", 4
    data = Path(__file__).parent / "data"
    gang_noun, rating_name, down_name = "army", "points", "Destroyed"
    roster_systems = r"40,?(000|k)\b.*\b[89](e|th)\b|28ec-711c-d87f-3aeb"
    has_turns = has_squads = True
    has_catalogue = asks_crew = False
    phases = ("Command", "Movement", "Psychic", "Shooting", "Charge", "Fight", "Morale")
    stats, weapon_stats = MODEL, WEAPON
    usual_stats = {
        "M": '6"', "WS": "4+", "BS": "4+", "S": "3", "T": "3", "W": "1", "A": "1", "Ld": "7", "Sv": "-", "Inv": "-",
    }  # fmt: skip
    target_stats = {"T": "4", "Sv": "3+", "W": "1", "Inv": "-"}
    kill_hint = "A kill is one enemy model slain."
    keyword_hint = (
        "The rules read Character, Psyker, Infantry, Vehicle, Monster, Biker, Transport, Aircraft and Titanic."
    )
    gang_counters = (Tracked("cp", "CP"),)
    extra_steps = {"battle": ("cp",)}

    def list_actions(self) -> Iterable[Action]:
        from rulesets.forty_k import registry

        return registry.actions(self, super().list_actions())

    def accounts(self, campaign: Campaign, gang: Gang) -> dict[str, list[tuple[str, int]]]:
        """Kills earn nothing, and are kept for the record."""
        slain = [(unit.name, count) for unit in campaign.roster(gang.id) if (count := unit.count("kills"))]
        return super().accounts(campaign, gang) | ({"kills": sorted(slain, key=lambda pair: -pair[1])} if slain else {})

    def passing_effects(self, campaign: Campaign, figure: Figure) -> Sequence[Effect]:
        if "brackets" not in figure.facts and "brackets" not in campaign.unit_of(figure.id).facts:
            return ()
        from rulesets.forty_k import brackets

        return brackets.in_force(self.stats, campaign, figure)

    def finish_weapon(self, card: Card, weapon: Weapon) -> None:
        strength.work_out(card, weapon)

    def away(self, campaign: Campaign, battle: Battle, unit: Unit) -> str:
        return field.away(campaign, battle, unit)

    def states(self, card: Card) -> list[str]:
        return field.states(card)

    def due(self, campaign: Campaign, gang: Gang) -> Iterator[Reminder]:
        if not (battle := campaign.open_battle(gang.id)):
            return
        from rulesets.forty_k import deployment, morale, parts, psychic, reserves, sections, unnerved

        if not battle.fact("theatre") and (battle.round, battle.turn, battle.phase) == (1, 0, 0):
            todo = offer("Set the theatre of war", "theatre", gang.id)
            yield Reminder("Set a theatre of war, if the battle has one", offer=todo, rule="Pariah Nexus")
        for module in (unnerved, parts, deployment, sections, reserves, psychic):
            yield from module.due(campaign, battle, gang)
        yield from morale.due(self, campaign, battle, gang)

    def recruited(self, play: Play, unit: Unit, kind: UnitType) -> Hook:
        return self.theatre_set(play) if play.campaign.open_battle(unit.gang) else None

    def theatre_set(self, play: Play) -> Hook:
        from rulesets.forty_k import deployment, unnerved

        deployment.offer(play)
        unnerved.lift(play)
        return None

    def battle_begins(self, play: Play) -> Hook:
        from rulesets.forty_k import command

        return command.start_with(play)

    def turn_begins(self, play: Play) -> None:
        from rulesets.forty_k import command

        command.gain_one(play)

    def fell(self, play: Play, figure: Figure, by: Unit | None) -> Hook:
        from rulesets.forty_k import reserves

        reserves.wrecked(play, figure)
        return None

    def battle_ends(self, play: Play) -> Hook:
        from rulesets.forty_k import command, deployment, reserves

        reserves.never_arrived(play)
        deployment.lapse(play)
        command.lapse(play)
        return None
