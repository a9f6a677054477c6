"""The game's actions, in the order of its menus."""

from collections.abc import Iterable

from msgspec.structs import replace

from companion.core.actions import Action, in_battle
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
    saves,
    sections,
    unnerved,
    untracked,
)


def _in_battle_only(action: Action) -> Action:
    """With no aftermath, a loss or a kill changes nothing once the battle is over, so the menus drop them."""
    return replace(action, when=lambda *where: in_battle(*where) and action.when(*where))


def actions(game: Skirmish, common: Iterable[Action]) -> list[Action]:
    modules = (saves, movement, psychic, morale, unnerved, damage, reserves, sections, parts, command, untracked)
    own = [action for module in modules for action in module.actions()]
    common = [_in_battle_only(action) if action.verb in ("down", "kill") else action for action in common]
    return [*attack.actions(game), *own, *common, *brackets.actions()]
