"""The campaign's story, battle by battle, as Markdown for a club's forum."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from companion.core.events import Added, Clocked, Counted, Edited, Event, Fielded, Gained, Lost, Owed, Settled
from companion.core.records import Entry
from companion.core.ruleset import Ruleset
from companion.core.state import Battle, Campaign, Fact, Id
from companion.core.timeline import Timeline

# The tallies that are news, unlike wounds and activations.
_NEWS = ("down:", "kills:")
_OUTCOMES = {"won": "Won", "lost": "Lost", "draw": "Drew"}


def plain(text: str) -> str:
    """Text that Markdown, and the HTML and BBCode that forums allow with it, will show as it is."""
    text = re.sub(r"[\\`*_\[\]|~#$!@]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]|:(?=//)|(?<=www)\.", r"\\\g<0>", text)
    return " ".join(text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").split())


@dataclass
class _Chapter:
    """A battle and what followed it, or the time before the first."""

    battle: Battle | None = None
    date: str = ""
    facts: dict[str, Fact] = field(default_factory=dict)
    ended: bool = False
    during: list[Entry] = field(default_factory=list)
    after: list[Entry] = field(default_factory=list)


def _is_news(event: Event, battle: Id) -> bool:
    """Whether it matters once the table has been cleared."""
    match event:
        case Counted() if event.holder == battle:
            return event.key.startswith(_NEWS)
        case Gained():
            return not event.effect.until
        case Edited() if event.holder == battle:
            return "theatre" in event.facts or event.fate is not None
    return not isinstance(event, Clocked | Lost | Fielded | Owed | Settled)


def _is_routine(entry: Entry) -> bool:
    """The clock moved on, and nothing came of it but the likes of a command point."""
    clocked = any(isinstance(event, Clocked) for event in entry.events) and entry.verb != "battle"
    counters = [event for event in entry.events if isinstance(event, Counted) and not event.key.startswith(_NEWS)]
    return clocked and not any(_is_news(event, "") for event in entry.events if event not in counters)


def _chapters(timeline: Timeline) -> list[_Chapter]:
    chapters, latest, by_id = [_Chapter(ended=True)], dict[Id, _Chapter](), dict[Id, _Chapter]()
    for entry in timeline.entries:
        if not timeline.stands(entry) or entry.corrects:
            continue
        begun = [e.new for e in entry.events if isinstance(e, Added) and isinstance(e.new, Battle)]
        for battle in begun:
            chapters.append(by_id.setdefault(battle.id, _Chapter(battle, entry.at[:10], dict(battle.facts))))
            latest |= dict.fromkeys(battle.gangs, chapters[-1])
        chapter = latest.get(entry.gang, chapters[-1])
        own = chapter.battle.id if chapter.battle else ""
        if chapter.ended:
            if entry.verb == "note" or not all(isinstance(event, Settled) for event in entry.events):
                chapter.after.append(entry)
        elif entry.verb == "note" or (not _is_routine(entry) and any(_is_news(event, own) for event in entry.events)):
            if entry.verb != "battle" or entry.said or entry.allowed:
                chapter.during.append(entry)
        for event in entry.events:
            if isinstance(event, Edited) and (edited := by_id.get(event.holder)):
                edited.facts |= event.facts
                edited.ended |= bool(event.fate)
    return chapters


def _table(rows: Sequence[Sequence[object]]) -> Iterator[str]:
    lines = [f"| {' | '.join(plain(str(cell)) for cell in row)} |" for row in rows]
    yield from (lines[0], "|---" * len(rows[0]) + "|", *lines[1:], "")


def _bullets(campaign: Campaign, entries: Sequence[Entry], *, named: bool) -> Iterator[str]:
    for entry in entries:
        gang = campaign.gangs.get(entry.gang)
        whose = f"**{plain(gang.name)}:** " if named and gang and gang.name not in entry.title else ""
        said = "; ".join(entry.said[:1] if entry.verb == "import" else entry.said)
        allowed = f" (allowed anyway: {' '.join(entry.allowed)})" if entry.allowed else ""
        whose = "" if entry.verb in ("note", "adopt", "withdraw", "option") else whose
        # The headings count the log's battles. An entry's own number may count an imported gang's too.
        title = re.sub(r"^Battle \d+(?= (begins|ends|is set)\b)", "The battle", entry.title)
        yield f"- {whose}{plain(title + (f': {said}' if said else '') + allowed)}"
    yield from [""] if entries else ()


def _battle(game: Ruleset, campaign: Campaign, number: int, chapter: _Chapter, battle: Battle) -> Iterator[str]:
    names, facts = [campaign.gangs[id].name for id in battle.gangs], chapter.facts
    yield from (f"## Battle {number}: {plain(' v '.join(names))}", "")
    about = [chapter.date, *(f"{key.capitalize()}: {facts[key]}" for key in ("scenario", "theatre") if facts.get(key))]
    yield from (plain(" \u00b7 ".join(filter(None, about))), "")
    unknown = "Not recorded" if chapter.ended else "Still fighting"
    rows: list[Sequence[object]] = [(game.gang_noun.capitalize(), f"{game.rating_name.capitalize()} before", "Result")]
    for id, name in zip(battle.gangs, names, strict=True):
        rows.append((name, facts.get(f"rating:{id}", ""), _OUTCOMES.get(str(facts.get(f"result:{id}")), unknown)))
    yield from _table(rows)
    yield from _bullets(campaign, chapter.during, named=len(names) > 1)
    if chapter.after:
        yield from ("### Afterwards", "")
        several = len(names) > 1 or any(entry.gang not in battle.gangs for entry in chapter.after)
        yield from _bullets(campaign, chapter.after, named=several)


def chronicle(game: Ruleset, timeline: Timeline, name: str) -> str:
    campaign, (founding, *battles) = timeline.campaign, _chapters(timeline)
    lines = [f"# {plain(name)}", "", f"A campaign of {plain(game.title)}.", ""]
    if campaign.gangs:
        rows: list[Sequence[object]] = [
            (game.gang_noun.capitalize(), "Type", game.rating_name.capitalize(), "Battles", *_OUTCOMES.values())
        ]
        for gang in game.standings(campaign):
            rows.append((gang.name, gang.type, game.rating(campaign, gang), *map(gang.count, ("battles", *_OUTCOMES))))
        lines += ["## Standings", "", *_table(rows)]
    if founding.after:
        lines += ["## Before the first battle", "", *_bullets(campaign, founding.after, named=len(campaign.gangs) > 1)]
    for number, chapter in enumerate(battles, 1):
        lines += _battle(game, campaign, number, chapter, chapter.battle) if chapter.battle else ()
    return "\n".join(lines)
