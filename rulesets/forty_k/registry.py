"""The game's actions, in the order of its menus."""

from collections.abc import Iterable

from companion.core.actions import Action
from rulesets.common.skirmish import Skirmish
from rulesets.forty_k import (
    attack,
    brackets,
    command,
    damage,
    morale,
    movement,
    parts,
    psychic,
    reserves,
    sections,
    unnerved,
    untracked,
)


def actions(game: Skirmish, common: Iterable[Action]) -> list[Action]:
    modules = (movement, psychic, morale, unnerved, damage, reserves, sections, parts, command, untracked)
    own = [action for module in modules for action in module.actions()]
    return [*attack.actions(game), *own, *common, *brackets.actions()]
