"""Pain tokens and combat drugs, and the roll not to succumb."""

from collections.abc import Sequence

from companion.core.actions import Action, on_unit
from companion.core.errors import Impossible
from companion.core.names import counted, listed
from companion.core.play import Play
from companion.core.rolls import handful, on_table, total
from companion.core.state import Figure, Unit
from companion.core.steps import Choose, ChooseMany, Procedure, number
from rulesets.common.casualties import take_out
from rulesets.common.figures import by_id, crew, standing, with_models
from rulesets.common.when import in_play_and, is_due
from rulesets.dark_streets import vehicles
from rulesets.dark_streets.force import IN_BATTLE, PAIN, carries, feels_pain, is_vehicle, on_the_table

DRUGS, SUCCUMB, GIFTS = "Combat drugs", "Succumb to the Pain", "Urien's Gifts"
_GAINS = ("Feel No Pain", "Furious Charge", "Fearless")


def _can_hold_tokens(unit: Unit) -> bool:
    return any(feels_pain(unit, figure) for figure in unit.figures)


def _drugged(units: Sequence[Unit]) -> list[Unit]:
    return [unit for unit in units if any(carries(unit, figure, DRUGS) for figure in unit.figures)]


def _creations(units: Sequence[Unit]) -> list[Unit]:
    return [unit for unit in units if unit.type in ("Wracks", "Grotesques")]


def muster(play: Play, fielded: Sequence[Unit]) -> None:
    """Hand out the tokens that units start with, and offer the rolls that come before deployment."""
    for unit in filter(_can_hold_tokens, fielded):
        holders = (unit, *(model for model in unit.models if model.alive and play.battle.standing(model)))
        play.tally(PAIN, unit, sum(effect.number("tokens") for holder in holders for effect in holder.effects))
    if _drugged(fielded):
        play.owe("Combat drugs", "drugs", kind="offered", order=IN_BATTLE, rule="Drug roll")
    if _creations(fielded) and any(unit.effect(GIFTS) for unit in fielded):
        play.owe("Urien's pain tokens", "gifts", kind="offered", order=IN_BATTLE, rule=GIFTS)


def feed(play: Play, unit: Unit, tokens: int = 1) -> None:
    if _can_hold_tokens(unit) and play.last_battle.open:
        play.tally(PAIN, unit, tokens)
        held = play.last_battle.tally(PAIN, unit.id)
        play.say(
            f"{unit.name} has {counted(held, 'pain token')}" + (f": {listed(_GAINS[:held], 'and')}" if held else "")
        )


def pain(play: Play, unit: Unit) -> Procedure[None]:
    held = play.battle.tally(PAIN, unit.id)
    if not _can_hold_tokens(unit):
        raise Impossible(f"{unit.name} does not have Power from Pain.")
    hint = f"It has {held}. A minus sign takes some away."
    tokens = yield from number("tokens", f"Pain tokens for {unit.name}", 1, -99, 99, hint=hint, rule="Power from Pain")
    play.title(f"{unit.name} {'gains' if tokens >= 0 else 'loses'} {counted(abs(tokens), 'pain token')}")
    feed(play, unit, max(tokens, -held))


def drugs(play: Play) -> Procedure[None]:
    play.battle  # noqa: B018
    gang, units, table = play.gang, _drugged(crew(play)), play.book.tables["Drug roll"]
    if not units:
        raise Impossible(f"{gang.name} has no unit with combat drugs in this battle.")
    if taken := gang.of_kind("drug"):
        raise Impossible(f"{gang.name} is already on {taken[0].name}. Correct that roll to change it.")
    dice = 2 if any(unit.effect("Duke's Supplies") for unit in crew(play)) else 1
    roll = on_table(
        "roll", table, f"Combat drugs for {gang.name}", hint=f"For {listed((u.name for u in units), 'and')}."
    )
    rows = {row.name: row for row in (yield from handful([roll] * dice))}
    row = yield from Choose("keep", "The Duke keeps which?", rows, default=next(iter(rows)))
    play.settle("drugs")
    play.title(f"{gang.name} takes {row.name}")
    drug = play.gain(gang, row.trait)
    play.say(drug.text)
    for unit in units:
        play.tally(PAIN, unit, drug.number("tokens"))


def gifts(play: Play) -> Procedure[None]:
    if not play.settle("gifts"):
        raise Impossible("Urien has no pain tokens to give now.")
    among = by_id(_creations(crew(play)))
    count = yield from total("roll", "How many units does Urien give a token?", "D3", rule=GIFTS)
    play.title("Urien shares out pain")
    usual, quiet = list(among)[:count], len(among) <= count
    for unit in (yield from ChooseMany("to", "To which units?", among, default=usual, most=count, quiet=quiet)):
        feed(play, unit)


def _succumbing(play: Play, unit: Unit) -> list[Figure]:
    if not on_the_table(play.battle, unit):
        return []
    return [figure for figure in standing(play, unit) if figure.effect(SUCCUMB)]


def turn_begins(play: Play, unit: Unit) -> None:
    if [holder for holder in with_models(unit) if holder.effects and holder.effect(SUCCUMB)] and _succumbing(
        play, unit
    ):
        play.owe(f"{SUCCUMB}: {unit.name}", "succumb", unit, kind="offered", order=IN_BATTLE, rule=SUCCUMB)
    if unit.effect(GIFTS) and play.battle.standing(unit) and play.battle.tally("wounds", unit.id):
        play.tally("wounds", unit, -1)
        play.say(f"{unit.name} regains a wound")


def _succumbs(face: int) -> str:
    return "succumbs" if face == 1 else "fights on"


def succumb(play: Play, unit: Unit) -> Procedure[None]:
    if not (figures := _succumbing(play, unit)):
        raise Impossible(f"{unit.name} has no model on the table that could succumb to the pain.")
    order = ", ".join(figure.name for figure in figures)
    # Each die belongs to one model, so a count of successes will not do.
    roll = total(
        "roll", f"{SUCCUMB}: {unit.name}", "D6", label=_succumbs, need="2+", rule=SUCCUMB,
        hint=f"In this order: {order}" if len(figures) > 1 else "",
    )  # fmt: skip
    faces = yield from handful([roll] * len(figures))
    play.settle("succumb", unit)
    play.title(f"{unit.name} fights the pain")
    for figure, face in zip(figures, faces, strict=True):
        play.say(f"{play.campaign.name_of(figure)} {_succumbs(face)}")
        if face == 1 and is_vehicle(unit):
            yield from vehicles.suffer(play, unit, vehicles.Damage(weapons=1))
        elif face == 1:
            yield from take_out(play, figure)


def actions() -> list[Action]:
    return [
        on_unit(
            "pain",
            "Pain tokens",
            pain,
            ("tokens",),
            key="p",
            when=in_play_and(_can_hold_tokens),
            rule="Power from Pain",
        ),
        on_unit(
            "succumb",
            SUCCUMB,
            succumb,
            ("roll", "destroyed"),
            when=in_play_and(lambda unit: any(figure.effect(SUCCUMB) for figure in unit.figures)),
            rule=SUCCUMB,
        ),
        Action("drugs", "Roll for combat drugs", drugs, ("roll", "keep"), when=is_due("drugs")),
        Action("gifts", "Urien's pain tokens", gifts, ("roll", "to"), when=is_due("gifts")),
    ]
