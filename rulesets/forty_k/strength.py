"""The Strength of a weapon that goes by its bearer's."""

import re

from companion.core.cards import Card, Weapon
from companion.core.values import NONE, improve, number_in
from rulesets.forty_k.models import toughness_instead

_RELATIVE = re.compile(r"user|[x×](\d)|([+-]\d+)|\+(\d?D[36])", re.IGNORECASE)


def work_out(card: Card, weapon: Weapon) -> None:
    """The weapon's multiplier comes before any addition, and the floor of 1 comes last (N14)."""
    printed = weapon.base.get("S", NONE)
    if not (found := _RELATIVE.fullmatch(printed)):
        return
    changes = [pair for pair in card.changes("figure") if pair[1].stat == "S"]
    replaced = {reason for reason, change in changes if change.to or change.best}
    own = [("", card.profile.base.get("S", NONE)), *(s for s in card.profile.why.get("S", ()) if s[0] in replaced)]
    if (instead := toughness_instead(card, "S")) is not None:
        own, changes = [("", str(instead))], []
    times, plus, dice = int(found[1] or 1), int(found[2] or 0), found[3]
    steps = [(reason, number * times + plus) for reason, text in own if (number := number_in(text)) is not None]
    if not steps:
        return
    of_weapon = card.changes("weapon", (weapon.gear.kind, weapon.gear.name, *weapon.traits))
    for reason, change in (*changes, *of_weapon):
        if change.stat == "S" and change.by:
            steps.append((reason, steps[-1][1] + change.by))

    def shown(strength: int) -> str:
        return improve(dice, strength, None, None) if dice else str(max(strength, 1))

    weapon.base = weapon.base | {"S": shown(steps[0][1])}
    weapon.stats["S"] = weapon.base["S"]
    weapon.why.pop("S", None)
    for reason, strength in steps[1:]:
        weapon.put("S", shown(strength), reason)
