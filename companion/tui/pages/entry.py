"""An entry explained, and a correction previewed."""

from datetime import datetime

from companion.core.correction import Rework
from companion.core.differences import differences
from companion.core.records import Entry
from companion.core.steps import Answer
from companion.session.session import Session
from companion.tui.panes.log import entry_line, faces_line
from companion.tui.text import Line, Span, bullets, paragraph, section, styled, wrap

_HOW = {"": "typed", "app": "rolled by the app", "count": "given as a count"}
_MOST_LISTED = 60


def _answer_lines(answer: Answer, width: int) -> list[Line]:
    if not answer.dice:
        drawn = " (drawn by the app)" if answer.by == "app" else ""
        return bullets([f"{answer.step}: {(answer.says or ''.join(answer.keys))[:300]}{drawn}"], width)
    need = f", needs {answer.need}" if answer.need else ""
    line = [Span(f" {answer.step}: {answer.dice}{need}  "), *faces_line(answer.faces)]
    line += [Span(f"{_HOW.get(answer.by, '')}  ", "dim"), Span(f"\u2192 {answer.says}")]
    return wrap(line, width, 3) + [[Span(f"     {by:+} {reason}")] for reason, by in answer.mods]


def _when(entry: Entry) -> str:
    try:
        return datetime.fromisoformat(entry.at).astimezone().strftime("%Y-%m-%d %H:%M")
    except ValueError:
        return ""


def explanation(session: Session, entry: Entry, width: int) -> list[Line]:
    timeline = session.timeline
    place, word = timeline.place(entry.n), timeline.standing(entry)
    lines = [*paragraph(entry.title, width, "title"), [Span(_when(entry), "dim")]]
    lines += [*paragraph(f"This entry is {word}. {entry.why}", width, "bad"), []] if word else [[]]
    lines += section("Dice and choices", [line for answer in entry.answers for line in _answer_lines(answer, width)])
    lines += section("Outcome", bullets(list(entry.said), width))
    lines += section(
        "What followed", bullets(differences(session.game, timeline.before(place), timeline.before(place + 1)), width)
    )
    lines += section("Allowed anyway", bullets(list(entry.allowed), width, "now"))
    earlier = [
        version.text + f" ({version.status})" * bool(version.status) for version in timeline.earlier.get(entry.n, ())
    ]
    return lines + section("Before it was corrected", bullets(earlier, width, "dim"))


def correction_lines(rework: Rework, width: int) -> list[Line]:
    timeline, record = rework.timeline, rework.entry()
    lines = section("Inserted", wrap([Span(" "), *entry_line(record)], width, 3)) if record.before else []
    lines += section("What changes", bullets(rework.differences() or ["Nothing, apart from the log."], width))
    aside = [f"{entry.n}  {entry.title}: {entry.why}" for entry in rework.set_aside]
    lines += section(f"Set aside: {len(aside)}", bullets(aside[: 10 * _MOST_LISTED], width, "bad"))
    changed, rows = list[Entry](), list[Line]()
    for entry in rework.changes:
        was = timeline.entry(entry.n)
        if entry.status != "aside" and (entry.status, entry.text) != (was.status, was.text):
            changed.append(entry)
    for entry in changed[:_MOST_LISTED]:
        indent = len(str(entry.n)) + 8
        rows += wrap(
            [Span(f" {entry.n}  was  ", "dim"), *styled(entry_line(timeline.entry(entry.n)), "dim")], width, indent
        )
        now = [Span("struck", "bad")] if entry.status else entry_line(entry)
        rows += wrap([Span(f" {' ' * len(str(entry.n))}  now  ", "dim"), *now], width, indent)
    rows += bullets([f"and {len(changed) - _MOST_LISTED} more"], width) if len(changed) > _MOST_LISTED else []
    return lines + section(f"Entries that read differently: {len(changed)}", rows) + bullets(rework.notes, width, "now")
