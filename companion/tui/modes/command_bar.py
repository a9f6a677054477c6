"""The command bar: action lines, with completion."""

import re
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from companion.core.errors import Refusal, guarded
from companion.core.lines import EVERYWHERE, request_for, usage
from companion.core.names import narrow
from companion.core.run import Asked, Hand, Request
from companion.core.steps import UNLISTED, Among
from companion.session.commands import LOG_VERBS, Amend, Odds, chances, command_for
from companion.tui import acting
from companion.tui.desk import Desk
from companion.tui.keymap import Hint
from companion.tui.modes import correcting
from companion.tui.modes.mode import Question
from companion.tui.modes.reader import Reader
from companion.tui.pages.chances import odds_chart
from companion.tui.text import Line, Span, fit, paragraph

# The word being typed: perhaps a step's name, then perhaps earlier items of a list.
_LAST = re.compile(r'(?:^|\s)(?:([\w-]+)=)?("(?:[^"]*,)?|[^\s"]*,|)([^\s",=]*|(?<=[",])[^",]*)$')


class CommandBar(Question):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Line", self._carry_out)
        self._recalled = len(desk.history)
        self._cycle: tuple[str, list[str], int] | None = None

    def _carry_out(self, text: str) -> None:
        desk = self.desk
        if not text:
            return
        desk.history[:] = [*(line for line in desk.history if line != text), text]
        match command_for(desk.session, text, desk.gang_id):
            case Request() as request:
                acting.begin(desk, request)
            case Odds(request):
                heading, found = chances(desk.session, request)
                desk.push(
                    Reader(desk, "Odds", lambda width: [*paragraph(heading, width), [], *odds_chart(found, width)])
                )
            case Amend(rework, _):
                correcting.work(desk, rework)
            case verb:
                acting.undo(desk) if verb == "undo" else acting.redo(desk)

    def _choices(self, verb: str, before: str, step: str) -> Sequence[str]:
        """What a step could be given, found by trying the line so far."""
        session = self.desk.session
        if step in EVERYWHERE:
            return ["yes"] if step == "anyway" else [gang.name for gang in session.campaign.gangs.values()]
        try:
            with guarded():
                request = request_for(session.actions[verb], before, session.campaign, self.desk.gang_id)
                steps = [met.step for met in session.attempt(replace(request, allowed=None), Hand(lambda sides: 1)).met]
        except Asked as asked:
            steps = [*(met.step for met in asked.met), asked.step]
        except Refusal:
            return []
        among = (found for found in steps if found.name == step and isinstance(found, Among))
        return next(([option.label for _, option in found.options() if option.rank < UNLISTED] for found in among), [])

    def completions(self) -> tuple[str, list[str], str]:
        """The text to keep, what could follow it, and how the line's verb is used."""
        text, actions = self.editor.text, self.desk.session.actions
        lead = found[0] if (found := re.match(r"(?i)(odds|insert \d+) +", text)) else ""
        word, space, rest = text[len(lead) :].partition(" ")
        if not space:
            return lead, [f"{verb} " for verb in (*actions, *LOG_VERBS) if verb.startswith(word.lower())], ""
        verb = word.lower()
        if verb not in actions or actions[verb].raw or not (last := _LAST.search(rest)):
            return text, [], LOG_VERBS.get(verb, "")
        action, (step, listed, part) = actions[verb], last.groups()
        before, keep = rest[: last.start()], text[: len(text) - len(part) - len(listed)]
        names = (
            self._choices(verb, before, step or action.subject)
            if step or (action.subject and not before.strip())
            else []
        )
        values = [listed.lstrip('"') + name for name in narrow(part, names, lambda name: (name,))]
        options = [
            '"' + value.replace('"', '\\"') + '" ' if re.search(r'[\s"=]', value) else f"{value} " for value in values
        ]
        if not step and not listed:
            steps = [name for name in dict.fromkeys((*action.steps, *EVERYWHERE)) if name != action.subject]
            options += [f"{name}=" for name in steps if name.lower().startswith(part.lower())]
        return keep, options, usage(action)

    def take(self, key: str) -> None:
        cycle, self._cycle, history = self._cycle, None, self.desk.history
        if key == "tab":
            keep, options, place = cycle or (*self.completions()[:2], -1)
            if options:
                self.editor.set(keep + options[(place + 1) % len(options)])
                self._cycle = (keep, options, (place + 1) % len(options)) if len(options) > 1 else None
        elif key in ("up", "down"):
            self._recalled = max(min(self._recalled + (1 if key == "down" else -1), len(history)), 0)
            self.editor.set([*history, ""][self._recalled])
        else:
            super().take(key)

    def _use(self, text: str) -> None:
        self.editor.set(text)
        self._cycle = None

    def dock(self, width: int, height: int) -> list[Line]:
        keep, options, used = self.completions()
        keep, options, place = self._cycle or (keep, options, 0)
        offered = [
            Span(f"{option.strip()}  ", "dim" if at else "key", partial(self._use, keep + option))
            for at, option in enumerate(options[place : place + 30])
        ]
        return [[Span(": ", "key"), *self.editor.line(width - 2)], fit(offered, width), fit([Span(used, "dim")], width)]

    def own_hints(self) -> list[Hint]:
        return [("enter", "do it"), ("tab", "complete"), ("up", "earlier lines")]


def open_command_bar(desk: Desk) -> None:
    desk.past = 0
    desk.push(CommandBar(desk))
