"""Being hurt: knocked down, stunned, out of action, and getting up again."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from companion.core.actions import Action, on_unit
from companion.core.agenda import tick_key
from companion.core.cards import Card
from companion.core.names import counted
from companion.core.play import Play
from companion.core.repeat import Outcome, each
from companion.core.state import Figure, Unit
from companion.core.steps import Procedure, number
from rulesets.common.attack import amount, tracked
from rulesets.common.casualties import afflict, credit, take_out, toggle
from rulesets.common.figures import fielded, standing, which_figure, with_models
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import in_play
from rulesets.mordheim.blows import OUT, STANDING, STATES, STEPS, Blow, Harm, Injury, Strike, Victim, injury_roll, shrug
from rulesets.mordheim.fight import CHARM_USED, familiar_of, needs, plain_blow, victim_of
from rulesets.mordheim.warriors import FLOORED, INJURIES, INJURY_DUE, KNOCKED_DOWN, RUNNING, STUNNED, is_hero


def recover(play: Play) -> None:
    """At the start of a side's turn, the knocked down stand and the stunned are only knocked down."""
    battle = play.battle
    for unit in fielded(play.campaign, battle, battle.side):
        for figure in with_models(unit):
            if figure.effect(STUNNED):
                afflict(play, figure, KNOCKED_DOWN)
                play.say(f"{play.campaign.name_of(figure)} is now knocked down")
            elif figure.effect(KNOCKED_DOWN):
                play.lose(figure, KNOCKED_DOWN)
                play.set_tally(FLOORED, figure, 1)
                play.say(f"{play.campaign.name_of(figure)} stands up")


def fell(play: Play, figure: Figure) -> None:
    unit, name = play.campaign.unit_of(figure.id), play.campaign.name_of(figure)
    play.set_tally(INJURY_DUE, figure, 0)
    for effect in figure.of_kind(RUNNING):
        play.lose(figure, effect)
    title, rule = ("Serious Injury", "Serious Injuries") if is_hero(unit) else ("Injury", "Henchmen's injuries")
    play.owe(f"{title} for {name}", "injury", figure, order=INJURIES, rule=rule)


def label(harm: Harm) -> str:
    return STATES[harm.state] or (f"Loses {counted(harm.wounds, 'wound')}" if harm.wounds else "Unharmed")


class Attack(Outcome[Harm], kw_only=True):
    """A strike has too many ways for the odds to walk, so it weighs its own results."""

    strike: Strike

    def weights(self) -> Mapping[Harm, int]:
        from rulesets.mordheim.chances import chances

        return chances(self.strike)


def outcome(
    play: Play,
    ask: str,
    blows: Sequence[Blow],
    victim: Victim,
    explain: Callable[[], str] | None = None,
    familiar: str = "",
) -> Outcome[Harm]:
    strike = Strike(blows, victim, play.book.tables["Critical hits"], play.subject, familiar)
    explain = explain or (lambda: "\n".join(map(needs, blows)))
    return Attack("hit", ask, strike.resolve, label, tuple, explain=explain, strike=strike)


def suffer(play: Play, target: Card, harm: Harm, by: Card | None = None) -> Procedure[None]:
    """Record what an attack did, as far as the two warriors are tracked."""
    figure = target.figure
    play.say(f"{target.campaign.name_of(figure)}: {label(harm).lower()}")
    if by and harm.rerolled:
        use_familiar(play, by)
    if not tracked(target):
        if by and by.battle and harm.state == OUT and not target.down:
            yield from credit(play, by.unit)
        return
    with play.acting(target.unit.gang):
        play.tally("wounds", figure, min(harm.wounds, target.wounds_left))
        play.tally(CHARM_USED, figure, int(harm.charmed))
        if harm.state == OUT:
            yield from take_out(play, figure, by.unit if by and by.battle else None)
        elif harm.state:
            afflict(play, figure, STATES[harm.state])


def use_familiar(play: Play, card: Card) -> None:
    if familiar := familiar_of(card):
        with play.acting(card.unit.gang):
            play.tally(tick_key(familiar), play.gang, span="turn")
        play.say(f"{familiar.name} used")


def strike(play: Play, target: Card, blow: Blow, by: Card | None = None) -> Procedure[Harm]:
    """Roll for hits that come from no weapon, and record them."""
    harm = yield from outcome(
        play, f"{blow.name} on {target.campaign.name_of(target.figure)}", [blow], victim_of(target)
    )
    yield from suffer(play, target, harm, by)
    return harm


def roll_injury(target: Card, dice: int = 1, bonus: int = 0, worst: int = OUT, step: str = "injury") -> Outcome[Harm]:
    victim, ask = victim_of(target), f"Injury roll for {target.campaign.name_of(target.figure)}"

    def procedure() -> Procedure[Harm]:
        state = yield from each(dice, partial(iter, injury_roll(Injury().plus(bonus), step, ask)), STANDING, max)
        return Harm((yield from shrug(victim, min(state, worst))))

    return Outcome(step, ask, procedure, label, lambda harm: harm.state, rule="Injury roll")


def injure(play: Play, unit: Unit) -> Procedure[None]:
    battle, figures = play.battle, standing(play, unit)
    first = next((figure for figure in figures if battle.tally(INJURY_DUE, figure.id)), None)
    figure = yield from which_figure(unit, figures, first=first, quiet=first is not None)
    dice = yield from number("dice", "How many dice?", battle.tally(INJURY_DUE, figure.id) or 1, 1, 20, quiet=True)
    bonus = yield from number("bonus", "Added to each die", 0, 0, 5, quiet=True)
    card = play.card(figure)
    harm = yield from roll_injury(card, dice, bonus, step="roll")
    play.title(f"Injury roll for {play.campaign.name_of(figure)}")
    play.set_tally(INJURY_DUE, figure, 0)
    yield from suffer(play, card, harm._replace(wounds=card.wounds_left))


def fall(play: Play, unit: Unit) -> Procedure[None]:
    play.battle  # noqa: B018
    card = play.card((yield from which_figure(unit, standing(play, unit))))
    inches = yield from number("inches", "How many inches?", low=1, high=99)
    hits = yield from amount("count", "Hits from the fall", "D3")
    play.title(f'{play.campaign.name_of(card.figure)} falls {inches}"')
    yield from strike(play, card, plain_blow("The fall", hits, min(inches, 10), card, armour=False))


def _floor(condition: str, play: Play, unit: Unit) -> Procedure[None]:
    yield from toggle(condition, play, unit)
    for figure in play.now(unit).figures:
        if figure.effect(condition):
            play.set_tally(INJURY_DUE, figure, 0)


def actions(game: Skirmish) -> list[Action]:
    by_hand = [
        on_unit(verb, f"{name}, or no longer", partial(_floor, name), ("model",), key=key, when=in_play, rule=name)
        for verb, name, key in (("knock", KNOCKED_DOWN, "p"), ("stun", STUNNED, "h"))
    ]
    steps = ("model", "dice", "bonus", "roll", "helmet")
    return [
        *by_hand,
        on_unit("injure", "Injury roll", injure, steps, key="I", when=in_play, rule="Injury roll"),
        on_unit("fall", "Take a fall", fall, ("model", "inches", "count", *STEPS), when=in_play, rule="Falling"),
    ]
