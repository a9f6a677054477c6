"""A unit takes wounds from an enemy that is not entered, whose player has rolled to hit and to wound."""

from functools import partial

from companion.core.actions import Action, on_unit
from companion.core.names import counted
from companion.core.play import Play
from companion.core.repeat import MOST_COPIES, Outcome
from companion.core.state import Unit
from companion.core.steps import Procedure, Typed, confirm, number
from rulesets.common.attack import cover_step, stage_steps
from rulesets.forty_k.damage import suffer
from rulesets.forty_k.field import FIGHT, is_deployed, still_fighting
from rulesets.forty_k.needs import saves_hint
from rulesets.forty_k.situation import VALUES
from rulesets.forty_k.targets import COVERS, defence_of, target_of
from rulesets.forty_k.volleys import take_saves


def save(play: Play, unit: Unit) -> Procedure[None]:
    battle = still_fighting(play, unit)
    target = yield from target_of(play, play.card(unit))
    wounds = yield from number("wounds", f"Wounds that {unit.name} must save", 1, 1, MOST_COPIES)
    penetration = yield from Typed("weapon-AP", *VALUES["weapon-AP"], "0")
    damage = yield from Typed("weapon-D", *VALUES["weapon-D"], "1")
    melee = yield from confirm("melee", "Is it a melee attack?", battle.phase == FIGHT, quiet=True)
    defence = yield from defence_of(target, (yield from cover_step(COVERS)), ("melee" if melee else "shooting",))
    title, track = f"{unit.name} faces {counted(wounds, 'wound')} at AP {penetration}, D {damage}", target.track
    lost = yield from Outcome(
        "saves", title, partial(take_saves, wounds, penetration, damage, defence, track), track.label, int,
        explain=partial(saves_hint, penetration, damage, defence, target), rule="Saves",
    )  # fmt: skip
    play.title(title)
    play.say(track.told(lost))
    yield from suffer(play, target.figures, track, lost)


def actions() -> list[Action]:
    steps = (
        "model", "wounds", "weapon-AP", "weapon-D", "melee", "cover", "ignores-on", "penetration",
        *stage_steps("save"), "damage", "ignore",
    )  # fmt: skip
    return [on_unit("save", "Take saves", save, steps, key="L", when=is_deployed, rule="Saves")]
