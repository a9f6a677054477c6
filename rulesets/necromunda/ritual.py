"""The Dark Ritual."""

from companion.core.actions import Action
from companion.core.errors import Refusal
from companion.core.play import Play
from companion.core.rolls import Modifier, Roll, Throw, total
from companion.core.state import Campaign, Effect, Gang, Unit
from companion.core.steps import UNLISTED, Choose, Option, Procedure, draw, maybe
from rulesets.common.battle import RANDOM
from rulesets.common.figures import by_id, is_a
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import once_after_battle
from rulesets.necromunda import captives, favour, sequence
from rulesets.necromunda.fighters import ACTED, CAPTIVE, GRINDERS, award_xp, cannot_act, leader_of
from rulesets.necromunda.spawn import become_spawn

SPURNED, UNHEARD, HEEDED = "Spurned", "Unheard", "Heeded"
RITUAL, GAINED_REP, LOST_REP = "ritual", "gained reputation", "lost reputation"


def barred(play: Play) -> str:
    gang = play.gang
    battle, leader = play.campaign.last_battle(gang.id), leader_of(play.campaign, gang.id)
    if gang.type == GRINDERS and play.option("grinder-rituals") == "no":
        return "Corpse Grinders hold no rituals in this campaign (option grinder-rituals)."
    if not battle or battle.open:
        return "A Dark Ritual is held after a battle."
    if battle.tally(RITUAL, gang.id):
        return "A gang holds one Dark Ritual after each battle."
    if not leader:
        return f"{gang.name} has no Leader to hold a ritual."
    return cannot_act(play.campaign, leader)


def modifiers(campaign: Campaign, gang: Gang, god: str, *, sacrifice: bool) -> list[Modifier]:
    battle, patron = campaign.last_battle(gang.id), favour.patron(gang)
    result = battle.result(gang.id) if battle else ""
    possible = (
        (patron == god, f"favoured by {god}", 2),
        (sacrifice, "sacrifice", 2),
        (result == "won", "won", 1),
        (battle and battle.tally(GAINED_REP, gang.id), "gained Reputation", 1),
        (battle and battle.tally(LOST_REP, gang.id), "lost Reputation", -1),
        (result == "lost", "lost", -1),
        (patron not in ("", god), f"favoured by {patron}", -2),
    )
    return [Modifier(reason, by) for applies, reason, by in possible if applies]


def _answer(throw: Throw) -> str:
    if throw.natural == 2 or throw.total <= 2:
        return SPURNED
    return HEEDED if throw.total >= 9 else UNHEARD


def _unfit_as_focus(unit: Unit) -> str:
    if is_a(unit, "leader", "witch", "spawn"):
        return "The Leader, the Witch and a Spawn cannot be the focus."
    return f"{unit.name} is held captive, and cannot be the focus." if unit.fate else ""


def _focus(play: Play, sacrifice: Effect | None) -> Procedure[Unit | None]:
    def describe(choice: Unit | str) -> Option:
        if isinstance(choice, str):
            return Option("Random", "draw one: D6 XP if heeded, a Spawn if spurned")
        unfit = _unfit_as_focus(choice)
        return Option(choice.name, "drawn at the table", barred=unfit, rank=UNLISTED if unfit else 0)

    roster = play.roster
    among: dict[str, Unit | str] = {RANDOM: RANDOM, **by_id(roster)}
    choice = yield from maybe(
        "focus", "A fighter as the focus?", among, describe, "No focus", noun="fighter", quiet=bool(sacrifice)
    )
    play.require(not (choice and sacrifice), "A ritual has a focus or a sacrifice, never both.")
    if not isinstance(choice, str):
        return choice
    if not (fit := by_id(unit for unit in roster if not _unfit_as_focus(unit))):
        raise Refusal("No fighter can be the focus.")
    return (yield from draw("drawn", "Draw the focus", fit))[0]


def dark_ritual(play: Play) -> Procedure[None]:
    rule = barred(play)
    play.require(not rule, rule)
    gang, gods = play.gang, favour.gods(play)
    usual = "Khorne" if gang.type == GRINDERS else gang.fact("bound") or favour.patron(gang) or None
    god = yield from Choose("god", "Pray to which god?", gods, lambda g: favour.god_option(play, g), default=usual)
    held = {effect.id: effect for effect in gang.of_kind(CAPTIVE)}
    none_free = not any(captive.facts.get("sellable") for captive in held.values())
    sacrifice = yield from maybe(
        "sacrifice", "Sacrifice a Captive?", held, captives.for_disposal, noun="Captive", quiet=none_free
    )
    focus = yield from _focus(play, sacrifice)
    name = god.fact("god")
    bonuses = modifiers(play.campaign, gang, name, sacrifice=bool(sacrifice))
    answer = yield from Roll(
        "roll", f"Dark Ritual to {name}", "2D6", _answer, modifiers=bonuses, need="9+", rule="Dark Ritual"
    )

    play.title(
        f"Dark Ritual to {name}"
        + (f", through {focus.name}" if focus else "")
        + " (house rule)" * (gang.type == GRINDERS)
    )
    play.say(answer)
    _note_held(play)
    if sacrifice:
        captives.sacrifice(play, sacrifice)
    if answer == HEEDED:
        favour.fall(play)
        favour.grant(play, god)
        if focus:
            award_xp(play, focus, (yield from total("xp", f"XP for {focus.name}", "D6")))
        yield from favour.roll_gift(play)
    elif answer == SPURNED:
        if patron := favour.patron(gang):
            favour.withdraw(play)
            play.say(f"the favour of {patron} is lost")
        if focus:
            favour.fall(play)
            yield from become_spawn(play, focus)
    sequence.refresh(play)


def _note_held(play: Play) -> None:
    play.settle(RITUAL)
    if play.campaign.last_battle(play.gang.id):
        play.tally(RITUAL, play.gang)
        if leader := leader_of(play.campaign, play.gang.id):
            play.tally(ACTED, leader)


def actions(game: Skirmish) -> list[Action]:
    steps = ("god", "sacrifice", "focus", "drawn", "roll", "xp", "power", "spawn")
    return [
        Action(
            RITUAL,
            "Dark Ritual",
            dark_ritual,
            steps,
            "god",
            key="D",
            when=once_after_battle(RITUAL),
            rule="Dark Ritual",
            after=("injury", "succumb", "rewards"),
        ),
    ]
