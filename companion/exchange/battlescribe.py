"""A roster from BattleScribe or New Recruit."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from companion.core.errors import Refusal
from companion.core.names import LONGEST_TEXT, fold, stem
from companion.core.roster import FORMAT, MOST_ITEMS, MOST_MODELS, MOST_THINGS, Item, Member, Roster, within_limits
from companion.core.steps import MOST
from companion.exchange.files import about
from companion.exchange.foreign import MONEY, label, shaped, whole
from companion.exchange.profiles import brackets_of, figure_profiles, is_figure, is_weapon, stats_of, weapon_of
from companion.exchange.selections import Node

_MOST_PARTS = 2000
_EXPERIENCE = ("experience", "xp", "exp")


def _amount(value: object, what: str) -> int:
    try:
        number = float(str(value or 0))
    except ValueError:
        number = math.nan
    if not abs(number) <= MOST:
        raise Refusal(f'{what} must be a number up to {MOST:,}, not "{label(value, 30)}".')
    return round(number)


def _money(costs: Sequence[Node]) -> int | None:
    stated = [cost.value for cost in costs if re.fullmatch(MONEY, fold(cost.title)) or cost.type_id == "points"]
    found = [_amount(value, "A cost") for value in stated if value not in (None, "")]
    return next(filter(None, found), 0) if found else None


def _cost(node: Node) -> int:
    """It already covers the selection's `number`, and leaves out its children."""
    with about(node.title):
        return _money(node.costs) or _amount(node.points, "Its cost")


def _number(node: Node, most: int) -> int:
    return whole(1 if node.number in (None, "") else node.number, f"The number of {node.title}", 0, most)


def _shares(amount: int, count: int) -> list[int]:
    each, over = divmod(amount, count)
    return [each + (place < over) for place in range(count)]


def _is_model(node: Node) -> bool:
    """`type` is unreliable: a leader may be an `upgrade`, and a squad may hold the profile of its models."""
    own = node.type == "model" or bool(figure_profiles(node))
    return own and not any(child.type == "model" for inner in node.selections for child in inner.walk())


def _holds_model(node: Node) -> bool:
    return any(map(_is_model, node.walk()))


class _Figure:
    """One model, while the selections are dealt out."""

    def __init__(self, name: str, profile: Node | None, cost: int) -> None:
        self.name, self.profile, self.cost = name, profile, cost
        self.gear: list[Item] = []


class _Unit:
    def __init__(self, node: Node) -> None:
        self.node, self.xp, self.things = node, 0, 0
        if sum(1 + len(inner.profiles) for inner in node.walk()) > _MOST_PARTS:
            raise Refusal(f"It has more than {_MOST_PARTS:,} selections and profiles, which is the limit.")
        self.profiles = [profile for inner in node.walk() for profile in figure_profiles(inner)]
        self.traits: dict[str, Item] = {}
        self.figures = self._figures(node)

    def _figures(self, node: Node) -> list[_Figure]:
        holders = [child for child in node.selections if _holds_model(child)]
        figures = [figure for child in holders for figure in self._figures(child)]
        # A character who brings drones or a familiar along is a model too.
        own, cost = figure_profiles(node), _cost(node)
        if _is_model(node) or (node.type == "model" and own):
            count, profile = _number(node, MOST_MODELS), own[0] if own else self._profile_for(node)
            bearers = [_Figure(node.title, profile, 0) for _ in range(count)]
            figures = bearers + figures
        else:
            bearers = figures
        if len(figures) > MOST_MODELS:
            raise Refusal(f"It has more than {MOST_MODELS} models, which is the limit.")
        if bearers:
            for figure, share in zip(bearers, _shares(cost, len(bearers)), strict=True):
                figure.cost += share
            self._read_prose(node)
            for profile in filter(is_weapon, node.profiles):
                self._deal(self._weapon(profile.title, [profile]), len(bearers), 0, bearers)
            for child in node.selections:
                if not any(child is holder for holder in holders):
                    self._upgrade(child, bearers)
        return figures

    def _profile_for(self, model: Node) -> Node | None:
        """A model with no profile of its own takes the unit's whose name is most like its own."""
        words, shared = set(stem(model.title).split()), figure_profiles(self.node)

        def likeness(profile: Node) -> tuple[int, int, bool]:
            named = set(stem(profile.title).split())
            return len(named & words), -len(named - words), any(profile is other for other in shared)

        return max(self.profiles, key=likeness, default=None)

    def _weapon(self, name: str, profiles: Sequence[Node]) -> Item:
        item, prose = weapon_of(name, profiles)
        if prose:
            self._trait(name, "weapon rule", prose)
        return item

    def _trait(self, name: str, kind: str, text: str) -> None:
        if name:
            more = {"kind": kind, "text": label(text, LONGEST_TEXT)}
            self.traits.setdefault(name, Item(name=name, cost=0, more=more))

    def _read_prose(self, node: Node) -> None:
        for profile in node.profiles:
            stats = stats_of(profile, LONGEST_TEXT)
            if not (is_weapon(profile) or is_figure(profile) or brackets_of([], [profile])[1]):
                said = {name: text for name, text in stats.items() if text not in ("", "-")}
                text = " ".join(f"{k}: {v.rstrip('.')}." for k, v in said.items()) if len(stats) > 1 else None
                kind = "ability" if profile.kind == "Abilities" else profile.kind.lower()
                name = profile.kind if profile.title in (self.node.title, node.title) and _is_model(node) else ""
                if said and not re.search("wound track|stat damage", kind):
                    self._trait(name or profile.title, kind, text or "".join(said.values()))
        for rule in node.rules:
            self._trait(rule.title, "ability", str(rule.description or ""))

    def _upgrade(self, node: Node, bearers: Sequence[_Figure]) -> None:
        cost, weapons = _cost(node), list(filter(is_weapon, node.profiles))
        if fold(node.title) in _EXPERIENCE and not cost:
            self.xp += _number(node, MOST) // (len(bearers) if _number(node, MOST) % len(bearers) == 0 else 1)
        else:
            known = len(self.traits)
            self._read_prose(node)
            # A heading, or a rule that is already among the traits, is not also an item.
            idle = node.selections or len(self.traits) > known or node.title in self.traits or node.categories
            if weapons or cost or not idle:
                item = self._weapon(node.title, weapons) if weapons else Item(name=node.title or "Upgrade")
                self._deal(item, _number(node, MOST_ITEMS * len(bearers)), cost, bearers)
        for child in node.selections:
            self._upgrade(child, bearers)

    def _deal(self, item: Item, number: int, cost: int, bearers: Sequence[_Figure]) -> None:
        """Copies go round the models, starting with those that have the least."""
        self.things += number
        if self.things > MOST_THINGS:
            raise Refusal(f"It has more than {MOST_THINGS:,} items, which is the limit.")
        order = sorted(bearers, key=lambda figure: len(figure.gear))
        for place, share in enumerate(_shares(cost, number or 1) if number or cost else ()):
            order[place % len(order)].gear.append(replace(item, cost=share))

    def member(self) -> Member:
        """What all of the models share is the unit's, and each keeps only its own differences."""
        node, figures = self.node, self.figures
        while not node.profiles and len(node.selections) == 1 and node.selections[0].type == "unit":
            node = node.selections[0]
        ranks = [figure.profile.title if figure.profile else figure.name for figure in figures]
        usual = max(reversed(ranks), key=ranks.count)
        profile = figures[ranks.index(usual)].profile
        others = [p for inner in self.node.walk() for p in inner.profiles if not is_weapon(p)]
        stats, brackets = brackets_of([p for p in self.profiles if p is profile] + self.profiles, others)
        cost, shared = min(figure.cost for figure in figures), []
        for item in list(figures[0].gear):
            if all(item in figure.gear for figure in figures):
                shared.append(item)
                for figure in figures:
                    figure.gear.remove(item)
        models = []
        for figure, rank in zip(figures, ranks, strict=True):
            own = stats_of(figure.profile) if figure.profile and rank != usual else {}
            differing = {name: value for name, value in own.items() if stats.get(name) != value}
            kind = rank if rank != usual else ""
            models.append(Member(type=kind, cost=figure.cost - cost, stats=differing, gear=tuple(figure.gear)))
        words = (c.title.removeprefix("Faction: ") for inner in self.node.walk() for c in inner.categories)
        return Member(
            name=label(self.node.custom_name or node.custom_name or "") or node.title,
            type=node.title,
            cost=cost,
            size=len(figures),
            keywords=tuple(dict.fromkeys(filter(None, words))),
            stats=stats,
            brackets=brackets,
            counters={"xp": self.xp} if self.xp else {},
            gear=tuple(shared),
            traits=tuple(self.traits.values()),
            models=tuple(models) if len(models) > 1 else (),
        )


def _forces(node: Node) -> Iterator[Node]:
    for force in node.forces:
        yield force
        yield from _forces(force)


def _chosen(force: Node) -> list[Node]:
    """Version 1.15 files them under the force's categories."""
    return force.selections + [node for category in force.categories for node in category.selections]


def _units(forces: Sequence[Node], extras: list[Item]) -> Iterator[Member]:
    """Whatever costs points and has no model is added to `extras`."""
    for force in forces:
        if cost := _money(force.costs):
            extras.append(Item(name=force.title or "Force", cost=cost))
        for node in _chosen(force):
            setting = any(c.title == "Configuration" and c.primary in (True, "true") for c in node.categories)
            with about(node.title):
                if not setting and _holds_model(node) and (unit := _Unit(node)).figures:
                    yield unit.member()
                elif cost := sum(map(_cost, node.walk())):
                    extras.append(Item(name=node.title or "Upgrade", cost=cost))


def _numbered(units: Sequence[Member]) -> Iterator[Member]:
    counts, seen = Counter(unit.name for unit in units), Counter[str]()
    for unit in units:
        seen[unit.name] += 1
        yield replace(unit, name=f"{unit.name} {seen[unit.name]}") if counts[unit.name] > 1 else unit


def read(tree: Any) -> Roster:
    root = shaped(tree, Node, "The roster is not laid out as BattleScribe's are: ")
    forces, extras = list(_forces(root)), list[Item]()
    units = within_limits(_units(forces, extras))
    total = _money(root.costs) if root.costs or not root.points else _cost(root)
    listed = sum(_cost(inner) for force in forces for node in _chosen(force) for inner in node.walk())
    if total == listed:
        # A force's cost that the total leaves out is only the sum of its selections.
        extras = [item for item in extras if item.name not in {force.title for force in forces}]
    kind = label(forces[0].catalogue_name or "") if forces else ""
    return Roster(
        format=FORMAT,
        system=label(root.game_system_name or "") or "a game that it does not name",
        system_id=label(root.game_system_id or ""),
        total=total,
        budget=max(_money(root.cost_limits) or 0, 0) or None,
        gang=Member(name=root.title, type=kind, gear=tuple(extras)),
        units=tuple(_numbered(units)),
    )
