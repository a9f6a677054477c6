"""Casting a spell, and keeping one up."""

from companion.core.actions import Action, on_unit
from companion.core.cards import Card
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.rolls import Roll, Throw, check, total
from companion.core.state import Effect, Figure, Id, Unit
from companion.core.steps import UNLISTED, Choose, Option, Procedure, confirm
from rulesets.common.attack import target_steps
from rulesets.common.figures import with_models
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import in_play_and
from rulesets.mordheim import harm, magic, psychology, spells
from rulesets.mordheim.attack import on_the_table, require_able
from rulesets.mordheim.blows import STEPS
from rulesets.mordheim.fight import familiar_of
from rulesets.mordheim.warriors import CAST, RUNNING, SPELL


def _choose(play: Play, unit: Unit) -> Procedure[Effect]:
    known = {spell.name: spell for spell in unit.of_kind(SPELL)}
    if not known:
        raise Impossible(f"{unit.name} knows no spell.")
    rows = magic.in_play(play, name).rows if (name := magic.list_of(play, unit)) else ()
    among = known | {row.trait: play.book.traits[row.trait].effect for row in rows if row.trait not in known}

    def describe(spell: Effect) -> Option:
        aliases = [spell.name.partition(" (")[0], *(str(row.roll) for row in rows if row.trait == spell.name)]
        if spell.name in known:
            return Option(spell.name, spell.text, aliases, page=spell.name)
        return Option(spell.name, spell.text, aliases, f"{unit.name} does not know {spell.name}.", UNLISTED)

    ask, alone = f"{unit.name} casts", len(known) == 1
    return (yield from Choose("spell", ask, among, describe, default=next(iter(known)) if alone else None, quiet=alone))


def _require_free(play: Play, card: Card, spell: Effect) -> None:
    require_able(play, card)
    rule = magic.hampered(card, spell)
    play.require(not rule, rule)
    limited = "once-a-battle" in spell.facts or (spell.fact("does") == "mutate" and play.option("eye-of-god") == "once")
    again = limited and card.battle and card.battle.tally(spell.name, card.unit.id)
    play.require(not again, f"{spell.name} has already worked once in this battle.")


def _succeeds(play: Play, card: Card, spell: Effect) -> Procedure[bool]:
    if not (need := spell.number("difficulty")):
        return True
    modifiers = card.modifiers("cast", "prayer" if "prayer" in spell.facts else "spell")
    ask, labels = f"{card.unit.name} casts {spell.name}", ("fails", "cast")
    if not (familiar := familiar_of(card)):
        return (yield from check("roll", ask, "2D6", need, labels=labels, modifiers=modifiers, hint=spell.text))

    def best_die(throw: Throw) -> int:
        return 0 if throw.total >= need else max(throw.faces)

    kept = yield from Roll(
        "roll", ask, "2D6", best_die, lambda n: labels[not n], modifiers, f"{need}+", hint=spell.text
    )
    if not kept or not (yield from confirm("familiar", f"Roll the lower die again, with {familiar.name}?")):
        return not kept
    harm.use_familiar(play, card)
    return (
        yield from check("again", f"{ask}, keeping the {kept}", "D6", need - kept, labels=labels, modifiers=modifiers)
    )


def cast(play: Play, unit: Unit) -> Procedure[None]:
    """Only what follows the roll needs a battle, so that its odds can be seen at any time."""
    card = play.card(on_the_table(play, unit)[0])
    spell = yield from _choose(play, unit)
    _require_free(play, card, spell)
    worked = yield from _succeeds(play, card, spell)
    play.title(f"{unit.name} {'casts' if worked else 'fails to cast'} {spell.name}")
    # The tracker may not be kept up, so a second casting is only remarked on.
    if play.battle.tally(CAST, unit.id, "turn"):
        play.say("not his first attempt this turn")
    play.set_tally(CAST, unit, 1, "turn")
    play.lose(unit, "Hidden")
    if worked:
        play.set_tally(spell.name, unit, 1)
        yield from spells.resolve(play, play.card(card.figure), spell)


def _kept_up(unit: Unit) -> dict[Id, tuple[Figure, Effect]]:
    return {e.id: (holder, e) for holder in with_models(unit) for e in holder.of_kind(RUNNING) if e.fact("keep")}


def keep_up(play: Play, unit: Unit) -> Procedure[None]:
    """A test to keep a spell running or, for its victim, to break it."""
    if not (running := _kept_up(unit)):
        raise Impossible(f"No spell on {unit.name} calls for a test.")
    figure, effect = yield from Choose(
        "spell", "Which spell?", running, lambda pair: Option(pair[1].name), default=next(iter(running))
    )
    play.title(f"{effect.name} on {play.campaign.name_of(figure)}")
    if effect.fact("keep") == "D6":
        lasts = (yield from total("roll", f"Does {effect.name} last?", "D6", need="3+")) >= 3
    else:
        lasts = (yield from psychology.passes(play, play.card(figure), "Ld")) != (effect.fact("keep") == "break")
    play.say("it lasts" if lasts else "it ends")
    if not lasts:
        play.lose(figure, effect)


def actions(game: Skirmish) -> list[Action]:
    steps = ("spell", "roll", "familiar", "again", *target_steps(game), "victim", "model", "soul", "count", "mutations")
    steps += ("Ld", "leader", "test", "gaze", "stat", "contest", "splash", *STEPS, "further")
    caster = in_play_and(lambda unit: unit.of_kind(SPELL))
    return [
        on_unit("cast", "Cast a spell", cast, steps, key="M", when=caster, rule="Casting"),
        on_unit(
            "sustain", "Test a running spell", keep_up, ("spell", "leader", "roll", "again"),
            when=lambda _, __, unit: bool(unit and _kept_up(unit)), rule="Casting",
        ),
    ]  # fmt: skip
