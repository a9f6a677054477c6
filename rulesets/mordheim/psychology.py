"""Leadership: rout, fear, being all alone, rallying, stupidity, and any other test."""

from collections.abc import Callable, Sequence

from companion.core.actions import Action, When, on_unit
from companion.core.cards import Card
from companion.core.play import Play
from companion.core.rolls import Roll, check, total
from companion.core.state import Campaign, Figure, Id, Unit
from companion.core.steps import Procedure, confirm, one_of
from rulesets.common.casualties import afflict
from rulesets.common.figures import fielded, survivors, which_figure, with_models
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import in_play, in_play_and
from rulesets.mordheim.reminders import losses, rout_taker
from rulesets.mordheim.warriors import FLEEING, LEADER, PROFILE, ROUT_TESTED, ROUTED, STUPIDITY_TESTED, bonus, fallen

_RELIC_USED, _SILK_USED = "relic used", "silk used"
_LEADER_RANGE = 6
_IMMUNE = {
    "fear": ("causes fear", "immune to fear", "immune to psychology"),
    "alone": ("never alone", "immune to psychology"),
    "stupidity": ("immune to psychology",),
}


def _lender(card: Card, keywords: Sequence[str]) -> str:
    """What gives him one of these keywords."""
    if not card.is_a(*keywords):
        return ""
    return next((e.name for e in card.effects if any(word in keywords for word in e.keywords)), card.unit.type)


def _rolled(roll: Callable[[str, str], Roll[bool]], step: str, again: str) -> Procedure[bool]:
    passed = yield from roll(step, "")
    return passed or (bool(again) and (yield from roll("again", f", again ({again})")))


def _first_test_passes(play: Play, card: Card) -> bool:
    relic = card.ruled("leadership").get("first")
    if not relic or not card.battle or card.battle.tally(_RELIC_USED, card.figure.id):
        return False
    with play.acting(card.unit.gang):
        play.tally(_RELIC_USED, card.figure)
    play.say(f"{relic} passes the test")
    return True


def _borrowed(play: Play, card: Card, own: int) -> Procedure[int]:
    """The leader's Leadership, if it is better and he is near enough to lend it."""
    crew = fielded(card.campaign, card.battle, card.unit.gang) if card.battle else ()
    leader = next((unit for unit in crew if unit.effect(LEADER)), None)
    if not leader or not card.battle or not card.battle.standing(leader):
        return own
    lead = play.card(leader)
    if lead.number("Ld") <= own or fallen(lead) or lead.has(FLEEING):
        return own
    reach = _LEADER_RANGE + bonus(lead, "leader range")
    ask = f'Is {card.campaign.name_of(card.figure)} within {reach}" of {leader.name} (Ld {lead.number("Ld")})?'
    return lead.number("Ld") if (yield from confirm("leader", ask, rule="Leader", who=card.figure.id)) else own


def passes(play: Play, card: Card, stat: str, what: str = "", step: str = "roll", rule: str = "") -> Procedure[bool]:
    """A warrior's own test. `what` is the kind of Leadership test, such as `fear`."""
    name, need = card.campaign.name_of(card.figure), card.number(stat)
    if stat == "Ld":
        if reason := _lender(card, ("unshakeable", *_IMMUNE.get(what, ()))):
            play.say(f"{name} needs no test ({reason})")
            return True
        if _first_test_passes(play, card):
            return True
        need = yield from _borrowed(play, card, need)
    kind = "leadership" if stat == "Ld" else "test"
    again = (card.ruled(kind) | card.ruled(what)).get("reroll", "")
    dice, fails = ("2D6", None) if stat == "Ld" else ("D6", 6)

    def roll(step: str, more: str) -> Roll[bool]:
        ask = f"{name}: {what or stat} test{more}"
        return check(step, ask, dice, need, under=True, fails=fails, rule=rule or "Characteristic tests")

    return (yield from _rolled(roll, step, again))


def _tester(play: Play, unit: Unit, first: Figure | None = None) -> Procedure[Card]:
    figures = survivors(play.campaign, play.now(unit))
    if not figures:
        play.require(False, f"{unit.name} is not on the table.")
    return play.card((yield from which_figure(unit, figures or unit.figures, first=first)))


def rout(play: Play) -> Procedure[None]:
    battle, gang = play.battle, play.gang
    out, limit = losses(play.campaign, battle, gang.id)
    play.require(out >= limit, f"No rout test is due: {gang.name} has {out} out of action, and tests from {limit}.")
    card, passed = rout_taker(play.game, play.campaign, battle, gang.id), False
    if card:
        cheer = max(bonus(play.card(unit), "warband rout") for unit in fielded(play.campaign, battle, gang.id))
        need, ruled = card.number("Ld") + cheer, card.ruled("rout")
        silk = "" if battle.tally(_SILK_USED, gang.id) else ruled.get("reroll once", "")

        def roll(step: str, more: str) -> Roll[bool]:
            if more and "reroll" not in ruled:
                play.tally(_SILK_USED, gang)
            ask = f"Rout test, on {play.campaign.name_of(card.figure)}'s Leadership{more}"
            return check(step, ask, "2D6", need, under=True, labels=("routs", "holds"), rule="Rout test")

        passed = _first_test_passes(play, card) or (yield from _rolled(roll, "roll", ruled.get("reroll", silk)))
    play.title(f"Rout test for {gang.name}")
    play.set_tally(ROUT_TESTED, gang, 1, "turn")
    play.set_tally(ROUTED, gang, int(not passed))
    play.say("it holds" if passed else "it routs, and loses the battle" if card else "nobody can test, so it routs")


def fear(play: Play, unit: Unit) -> Procedure[None]:
    play.battle  # noqa: B018
    card = yield from _tester(play, unit)
    own_turn = play.battle.side == unit.gang
    charging = yield from confirm("charging", "Is he the one who charges?", own_turn)
    play.title(f"Fear test for {play.campaign.name_of(card.figure)}")
    if (yield from passes(play, card, "Ld", "fear", rule="Fear")):
        play.say("passed")
    elif charging:
        play.say("failed: he stays where he is, as after a failed charge")
    else:
        afflict(play, card.figure, "Afraid")
        play.say("failed: he hits only on 6s this round")


def _flee(play: Play, card: Card) -> Procedure[None]:
    afflict(play, card.figure, FLEEING)
    inches = yield from total("flee", "How far he flees", "2D6", modifiers=card.modifiers("flee"), odds=False)
    play.say(f'he flees {inches}"')


def alone(play: Play, unit: Unit) -> Procedure[None]:
    play.battle  # noqa: B018
    card = yield from _tester(play, unit)
    play.title(f"All alone test for {play.campaign.name_of(card.figure)}")
    if (yield from passes(play, card, "Ld", "alone", rule="All alone")):
        return play.say("passed")
    play.say("failed: each enemy hits him once")
    yield from _flee(play, card)


def rally(play: Play, unit: Unit) -> Procedure[None]:
    play.battle  # noqa: B018
    card = yield from _tester(play, unit, next((f for f in unit.figures if f.effect(FLEEING)), None))
    name = play.campaign.name_of(card.figure)
    play.require(card.has(FLEEING), f"{name} is not fleeing.")
    play.title(f"{name} tries to rally")
    if (yield from passes(play, card, "Ld", "rally", rule="All alone")):
        play.lose(card.figure, FLEEING)
        play.say("he rallies, and may only cast this turn")
    else:
        yield from _flee(play, card)


def stupidity(play: Play, unit: Unit) -> Procedure[None]:
    play.battle  # noqa: B018
    card = yield from _tester(play, unit)
    play.title(f"Stupidity test for {play.campaign.name_of(card.figure)}")
    play.set_tally(STUPIDITY_TESTED, unit, 1, "turn")
    if (yield from passes(play, card, "Ld", "stupidity", rule="Stupidity")):
        return play.say("passed")
    afflict(play, card.figure, "Stupefied")
    labels = ("shambles half a move ahead", "stands still")
    still = yield from check("wander", "If he is not in combat", "D6", 4, labels=labels)
    play.say(f"failed: no attacks or spells, and if not in combat he {labels[still]}")


def test(play: Play, unit: Unit) -> Procedure[None]:
    card = yield from _tester(play, unit)
    stat = yield from one_of("stat", "Test what?", ("Ld", *(name for name in PROFILE if name != "Ld")), "Ld")
    play.title(f"{stat} test for {play.campaign.name_of(card.figure)}")
    play.say("passed" if (yield from passes(play, card, stat)) else "failed")


def _rout_due(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.open_battle(gang)
    out, limit = losses(campaign, battle, gang) if battle else (0, 1)
    return out >= limit


def _when_he_has(holds: Callable[[Figure], object]) -> When:
    return in_play_and(lambda unit: any(map(holds, with_models(unit))))


def actions(game: Skirmish) -> list[Action]:
    steps = ("leader", "roll", "again")
    fleeing = _when_he_has(lambda figure: figure.effect(FLEEING))
    stupid = _when_he_has(lambda figure: any("stupid" in effect.keywords for effect in figure.effects))
    return [
        Action("rout", "Rout test", rout, ("roll", "again"), key="B", when=_rout_due, rule="Rout test"),
        on_unit("fear", "Fear test", fear, ("model", "charging", *steps), key="D", when=in_play, rule="Fear"),
        on_unit("alone", "All alone test", alone, ("model", *steps, "flee"), key="J", when=in_play, rule="All alone"),
        on_unit("rally", "Rally", rally, ("model", *steps, "flee"), when=fleeing, rule="All alone"),
        on_unit("stupidity", "Stupidity test", stupidity, ("model", *steps, "wander"), when=stupid, rule="Stupidity"),
        on_unit("test", "Test a characteristic", test, ("model", "stat", *steps), key="y", rule="Characteristic tests"),
    ]
