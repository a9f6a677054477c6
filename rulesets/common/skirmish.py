"""A game of gangs and battles. It has the common actions, which call on the hooks here."""

import re
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import cast

from companion.core.actions import Action
from companion.core.book import Book, Chapter, UnitType, Ware
from companion.core.cards import Card, Weapon
from companion.core.play import Play
from companion.core.ruleset import Ruleset
from companion.core.state import Battle, Campaign, Figure, Gang, Holder, Unit
from companion.core.steps import Procedure, words
from rulesets.common.shelf import COMMON, chapters_in

# A hook may ask for steps, or be a plain method. The steps that it asks go in `extra_steps`.
Hook = Procedure[None] | None
# How a weapon that strikes at its bearer's Strength gives its own: S, or S+1.
OWN_STRENGTH = r"S([+-]\d)?"
_OWN_STRENGTH = re.compile(OWN_STRENGTH, re.IGNORECASE)


class Skirmish(Ruleset):
    data: Path
    # Each type of gang, with its other names. With none, a gang's type is whatever the player types.
    gang_types: Mapping[str, Sequence[str]] = {}
    # The profile of a unit that is not in the catalogue, until the player gives another.
    usual_stats: Mapping[str, str] = {}
    # The characteristics that an attack needs of a target that is not tracked, with typical values.
    target_stats: Mapping[str, str] = {}
    # Keywords of victims for whom a kill is worth more.
    victims: Sequence[str] = ()
    # What the battle report says of its Kills column.
    kill_hint = ""
    # What the prompt for a typed-in unit says of its keywords.
    keyword_hint = ""
    has_squads = False
    # Whether the game comes with gear for sale. House rules can add some to one that does not.
    # With none, each unit that is typed in is asked its cost.
    has_catalogue = True
    # Whether it is usual for some of a gang to sit a battle out.
    asks_crew = True
    # Whether the rules need the rating of an opponent that is not tracked.
    asks_rating = False
    # Where a tracked opponent's rewards stand in its to-do list.
    rewards_order = 0
    # The steps that this game's hooks add to a common action, by its verb.
    extra_steps: Mapping[str, Sequence[str]] = {}

    def chapters(self, section: str) -> Iterable[Chapter]:
        return chain(chapters_in(COMMON, section), chapters_in(self.data, section))

    def list_actions(self) -> Iterable[Action]:
        from rulesets.common import battle, casualties, clock, edits, intake, kit, muster, report

        modules = (clock, casualties, battle, report, muster, kit, edits, intake)
        return [action for module in modules for action in module.actions(self)]

    def actions_in(self, package: str, modules: Iterable[str]) -> list[Action]:
        """What `actions(game)` gives in each of these modules, which are loaded only now."""
        return [action for name in modules for action in import_module(f"{package}.{name}").actions(self)]

    def book_actions(self, book: Book) -> Iterable[Action]:
        from rulesets.common.theatres import theatre_action

        return [theatre_action(self, book)]

    def demo(self) -> Sequence[str]:
        path = self.data / "demo.txt"
        return path.read_text("utf-8").splitlines() if path.is_file() else ()

    def steps(self, verb: str, *steps: str) -> tuple[str, ...]:
        return (*steps, *self.extra_steps.get(verb, ()))

    def type_of(self, campaign: Campaign, unit: Unit) -> UnitType:
        """The unit's entry in the catalogue, or a blank one."""
        return self.book(campaign).types.get(unit.type) or UnitType(name=unit.type)

    def finish_weapon(self, card: Card, weapon: Weapon) -> None:
        if found := _OWN_STRENGTH.fullmatch(weapon.stats.get("S", "")):
            strength, stat = max(card.number("S") + int(found[1] or 0), 1), self.weapon_stat_named.get("S")
            weapon.stats["S"] = str(min(strength, (stat and stat.high) or strength))

    # Mustering

    def founded(self, play: Play) -> Hook:
        """The acting gang has just been founded."""
        return None

    def hires(self, play: Play, kind: UnitType) -> bool:
        """Whether the type is on the gang's list."""
        return not kind.gangs or play.gang.type in kind.gangs

    def type_barred(self, play: Play, kind: UnitType) -> str:
        """The rule that one more of this type would break."""
        if not self.hires(play, kind):
            return f"{kind.name} is not on this {self.gang_noun}'s list."
        return over_the_most(play, kind, 1)

    def sizes(self, kind: UnitType) -> tuple[int, int] | None:
        """The fewest and most models in a squad of this type, or None for a lone figure."""
        return None

    def recruited(self, play: Play, unit: Unit, kind: UnitType) -> Hook:
        """A unit has joined with what its type starts with. Its other gear is chosen next."""
        return None

    def takes_gear(self, unit: Unit) -> bool:
        """Whether the unit is offered gear, when it is recruited and afterwards."""
        return True

    def price(self, play: Play, holder: Holder, ware: Ware) -> int:
        """What one of the item costs this unit, this model, or the gang's stash."""
        return ware.prices.get(play.gang.type, ware.cost)

    def ware_barred(self, play: Play, holder: Holder, ware: Ware) -> str:
        """The rule that buying the item for this holder would break."""
        return ""

    def carry_barred(self, play: Play, figure: Figure, ware: Ware) -> str:
        """The rule that carrying the item would break, wherever it came from."""
        return ""

    def pay(self, play: Play, amount: int) -> None:
        if self.money:
            play.count(play.gang, self.money, -amount)

    def given(self, play: Play, holder: Holder, ware: Ware) -> Hook:
        """The holder has just bought the item, or taken it from the stash."""
        return None

    def edited(self, play: Play, holder: Holder) -> Hook:
        """A gang or a figure has been changed by hand."""
        return None

    # The battle

    def scenario(self, play: Play) -> Procedure[str]:
        """The `scenario` step."""
        return (yield from words("scenario", "Scenario", "", quiet=True))

    def theatre_set(self, play: Play) -> Hook:
        """A theatre's effects have just come into force on the battle."""
        return None

    def battle_begins(self, play: Play) -> Hook:
        """Called once for each gang in the battle, as the acting gang."""
        return None

    def turn_begins(self, play: Play) -> None:
        """The battle's `side` starts a turn, or a round starts in a game with no turns."""

    def phase_begins(self, play: Play) -> None:
        """The tracker has arrived at a phase. Phases that it skips are not announced."""

    def activated(self, play: Play, unit: Unit) -> Hook:
        return None

    def away(self, campaign: Campaign, battle: Battle, unit: Unit) -> str:
        """Where a unit is that is still in the battle but off the table, as in reserve."""
        return ""

    def afflicted(self, play: Play, before: Figure) -> None:
        """A figure, given as it was, has gained or lost a condition. Either gang may be acting."""

    def out_of_wounds(self, play: Play, figure: Figure) -> bool:
        """A figure has lost its last wound. True if that takes it out."""
        return True

    def fell(self, play: Play, figure: Figure, by: Unit | None) -> Hook:
        """One of the acting gang's figures is out of action. The battle may already have ended."""
        return None

    def killed(self, play: Play, unit: Unit, rank: str, victim: Figure | None) -> Hook:
        """One of the acting gang's units took out an enemy, whose `rank` is one of `victims` or empty."""
        return None

    def has_rewards(self, play: Play) -> bool:
        """Whether `reward` has anything to ask of a tracked opponent, which is the acting gang."""
        return bool(self.steps("rewards"))

    def reward(self, play: Play) -> Hook:
        """Ask for what the scenario gave the acting gang. Its steps are `extra_steps["rewards"]`."""
        return None

    def battle_ends(self, play: Play) -> Hook:
        """Called once, while the battle is still open and its conditions still stand."""
        return None

    def aftermath(self, play: Play) -> Hook:
        """Fill the to-do list. Called for each gang, as the acting gang, once the results are recorded."""
        return None


def rules(play: Play) -> Skirmish:
    return cast(Skirmish, play.game)


def is_new(gang: Gang) -> bool:
    """Whether the gang has yet to start its first battle."""
    return not gang.count("battles")


def over_the_most(play: Play, kind: UnitType, joining: int = 0) -> str:
    """The rule that the gang's number of this type breaks, with so many more models."""
    if kind.most is None or sum(len(u.figures) for u in play.roster if u.type == kind.name) + joining <= kind.most:
        return ""
    return f"{play.gang.name} may have only {kind.most} {kind.name}."
