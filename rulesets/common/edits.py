"""Changes by hand. They alter base values, and effects still apply on top."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from companion.core.actions import UNIT, Action, on_unit, unit_option
from companion.core.book import Trait
from companion.core.errors import Impossible, Refusal
from companion.core.events import Removed
from companion.core.names import clean, pick
from companion.core.play import Play
from companion.core.roster import STATUSES
from companion.core.ruleset import Tracked
from companion.core.state import CONDITION, GONE, Gang, Holder, Model, Unit
from companion.core.steps import MOST, Choose, Option, Procedure, Typed, read_number, words
from companion.core.values import NONE, Stat
from rulesets.common.figures import unit_or_model
from rulesets.common.kit import to_stash
from rulesets.common.profiles import read_keywords, step_name
from rulesets.common.skirmish import Skirmish, is_new, rules


class Field(NamedTuple):
    """`read` checks typed text and gives it as it will be shown. `write` makes the change."""

    title: str
    value: str
    read: Callable[[str], str]
    write: Callable[[str], None]


def _name(text: str) -> str:
    if not (name := clean(text)):
        raise Refusal("A name cannot be empty.")
    return name


def _counter(play: Play, holder: Holder, counter: Tracked) -> Field:
    was = holder.count(counter.key)

    def read(text: str) -> str:
        """A number with a sign is a change."""
        number = read_number(counter.key, text, -MOST) + (was if text.strip()[0] in "+-\u2212" else 0)
        if number < counter.low:
            raise Refusal(f"That would take {counter.title} to {number}. It cannot go below {counter.low}.")
        return str(number)

    return Field(counter.title, str(was), read, lambda text: play.set_count(holder, counter.key, int(text)))


def _stat(play: Play, holder: Unit | Model, stat: Stat) -> Field:
    was = (play.campaign.unit_of(holder.id).stats | holder.stats).get(stat.name, NONE)
    return Field(
        stat.title or stat.name,
        was,
        lambda text: stat.read(clean(text)),
        lambda text: play.edit(holder, stats={stat.name: text}),
    )


def _set_status(play: Play, figure: Unit | Model, status: str) -> None:
    if status in GONE:
        return play.remove(figure, status)
    play.edit(figure, fate="")
    play.set_count(figure, "misses", int(status == "out"))


def _fields(play: Play, holder: Holder) -> dict[str, Field]:
    game = rules(play)
    fields = {
        "name": Field("Name", holder.name, _name, lambda text: play.edit(holder, name=text)),
        "type": Field("Type", holder.type, clean, lambda text: play.edit(holder, type=text)),
    }
    if not isinstance(holder, Unit | Model):
        return {c.key: _counter(play, holder, c) for c in game.gang_counters} | fields
    fields = {c.key: _counter(play, holder, c) for c in game.unit_counters} | fields
    fields |= {step_name(stat): _stat(play, holder, stat) for stat in game.stats}
    return fields | {
        "cost": Field(
            "Base cost",
            str(holder.cost),
            lambda t: str(read_number("cost", t)),
            lambda t: play.edit(holder, cost=int(t)),
        ),
        "keywords": Field(
            "Keywords",
            ", ".join(holder.keywords),
            lambda t: ", ".join(read_keywords(t)),
            lambda t: play.edit(holder, keywords=read_keywords(t)),
        ),
        "status": Field(
            "Status: ready, out, dead or left",
            holder.status,
            lambda t: pick("status", t, STATUSES),
            partial(_set_status, play, holder),
        ),
    }


def _keys(game: Skirmish) -> list[str]:
    counters = [counter.key for counter in (*game.unit_counters, *game.gang_counters)]
    return list(dict.fromkeys((*counters, "name", "type", *map(step_name, game.stats), "cost", "keywords", "status")))


def _edit(play: Play, holder: Holder) -> Procedure[None]:
    """A line names its keys as steps. With none named, the player picks one."""
    name, fields, given = play.campaign.name_of(holder), _fields(play, holder), dict[str, str]()

    def read(key: str, text: str) -> str | None:
        if key not in fields and text:
            raise Refusal(f"{name} has no {key}.")
        return fields[key].read(text) if text else None

    for key in _keys(rules(play)):
        if (
            value := (
                yield from Typed(key, fields[key].title if key in fields else key, partial(read, key), "", quiet=True)
            )
        ) is not None:
            given[key] = value
    if not given:
        key = yield from Choose(
            "what", f"Change what of {name}?", {key: key for key in fields},
            lambda key: Option(key, f"{fields[key].value:<6} {fields[key].title}"),
        )  # fmt: skip
        field = fields[key]
        given[key] = yield from Typed(key, f"{name}: {field.title} (now {field.value or NONE})", field.read)
    play.title(f"{name} edited by hand")
    for key, value in given.items():
        play.say(f"{key} {fields[key].value or NONE} to {value or NONE}")
        fields[key].write(value)
    yield from rules(play).edited(play, play.now(holder)) or ()


def set_by_hand(play: Play) -> Procedure[None]:
    campaign = play.campaign
    subjects: dict[str, Gang | Unit] = {**campaign.units, **campaign.gangs}

    def describe(holder: Gang | Unit) -> Option:
        return unit_option(play, holder) if isinstance(holder, Unit) else Option(holder.name, holder.type)

    chosen = yield from Choose(
        UNIT, "Edit what?", subjects, describe, noun=f"{play.game.unit_noun} or {play.game.gang_noun}"
    )
    play.gang_id, play.subject = chosen.gang if isinstance(chosen, Unit) else chosen.id, chosen.id
    yield from _edit(play, (yield from unit_or_model(chosen, dead=True)) if isinstance(chosen, Unit) else chosen)


def _gain(play: Play, holder: Holder) -> Procedure[None]:
    name = play.campaign.name_of(holder)
    traits = {key: trait for key, trait in play.book.traits.items() if trait.kind != CONDITION}
    trait = yield from Choose(
        "trait", f"Add to {name}", traits, lambda t: Option(t.name, t.kind, t.aliases, page=t.name),
        lambda typed: Trait(name=typed), browse=True, hint="For one that is not listed, type its name in full.",
    )  # fmt: skip
    text = trait.text if trait.name in traits else (yield from words("text", "What it does", "", longest=400))
    play.title(f"{name} gains {trait.name}, by hand")
    play.gain(holder, trait, text=text)
    yield from rules(play).edited(play, play.now(holder)) or ()


def _lose(play: Play, holder: Holder) -> Procedure[None]:
    name = play.campaign.name_of(holder)
    holders = [holder, *(holder.models if isinstance(holder, Unit) else ())]
    if isinstance(holder, Gang) and (battle := play.campaign.open_battle(holder.id)):
        holders.append(battle)
    held = {effect.id: (owner, effect) for owner in holders for effect in owner.effects}
    if not held:
        raise Impossible(f"{name} has no traits.")
    owner, effect = yield from Choose(
        "trait", f"Take from {name}", held, lambda pair: Option(pair[1].name, pair[1].kind)
    )
    play.title(f"{name} loses {effect.name}, by hand")
    play.lose(owner, effect)
    yield from rules(play).edited(play, play.now(holder)) or ()


def gain(play: Play, unit: Unit) -> Procedure[None]:
    yield from _gain(play, (yield from unit_or_model(unit)))


def lose(play: Play, unit: Unit) -> Procedure[None]:
    yield from _lose(play, (yield from unit_or_model(unit)))


def dismiss(play: Play, unit: Unit) -> Procedure[None]:
    """Before the first battle it is as if they had never been hired. Afterwards, their gear goes to the stash."""
    figure, game = (yield from unit_or_model(unit, quiet=False)), rules(play)
    figure = unit if len(unit.figures) == 1 else figure
    play.title(f"{play.campaign.name_of(figure)} dismissed")
    if is_new(play.gang):
        play.lapse(figure)
        play.emit(Removed(figure.id))
        refund = unit.value - (play.now(unit).value if figure is not unit else 0)
        game.pay(play, -refund)
        if game.money:
            play.say(f"{refund} {game.money} back")
        return
    for item in figure.gear if game.money else ():
        if item.cost and not item.facts.get("bound"):
            to_stash(play, figure, item)
    play.remove(figure, "left")
    yield from game.edited(play, play.now(figure)) or ()


def actions(game: Skirmish) -> list[Action]:
    keys, more, noun = game.steps("set", "what", *_keys(game)), game.steps("set", "trait", "text"), game.gang_noun
    return [
        Action(
            "set",
            "Edit by hand",
            set_by_hand,
            (UNIT, "model", *keys),
            UNIT,
            "unit",
            key="e",
            dead=True,
        ),
        on_unit("gain", "Add a trait by hand", gain, (*more, "model")),
        on_unit(
            "lose",
            "Remove a trait by hand",
            lose,
            (*more, "model"),
            when=lambda _, __, u: bool(u and (u.effects or u.models)),
        ),
        on_unit("dismiss", "Dismiss", dismiss, game.steps("set", "model")),
        Action("set-gang", f"Edit the {noun} by hand", lambda play: _edit(play, play.gang), keys),
        Action("gain-gang", f"Add a trait to the {noun}", lambda play: _gain(play, play.gang), more, "trait"),
        Action("lose-gang", f"Remove a trait from the {noun}", lambda play: _lose(play, play.gang), more, "trait"),
    ]
