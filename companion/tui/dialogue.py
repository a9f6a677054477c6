"""Putting an action's steps to the player, one prompt at a time. The action runs afresh after each answer."""

from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from companion.core.errors import Breach, Refusal, guarded
from companion.core.rolls import Thrown
from companion.core.run import Asked, Hand, Request, Result, run
from companion.core.state import Campaign, Id
from companion.core.steps import Answer, Draw, Key
from companion.session.session import die
from companion.tui.desk import Desk


class Dialogue:
    """Nothing is saved until `finish` is given the result, so leaving has no trace.

    `preface` is shown above each prompt. `skip` is a way past the action, with its words for the footer.
    """

    def __init__(
        self,
        desk: Desk,
        request: Request,
        campaign: Campaign,
        n: int,
        finish: Callable[[Result], None],
        asks: Literal["none", "most", "all"] = "most",
    ) -> None:
        self.desk, self.request, self.campaign, self.n = desk, request, campaign, n
        self.finish, self.asks = finish, asks
        self.preface = ""
        self.skip: tuple[str, Callable[[], None]] | None = None
        self._earlier: list[Request] = []
        self.withdrawn: dict[Key, Answer] = {}
        self._rolled: dict[tuple[Key, object], Answer] = {}

    def _run(self, request: Request, hand: Hand) -> Result:
        with guarded():
            return run(self.desk.game, self.desk.session.actions, self.campaign, self.n, request, hand)

    def go(self) -> None:
        from companion.tui.modes import prompts

        while True:
            try:
                result = self._run(self.request, Hand(asks=self.asks))
            except Asked as asked:
                if not self._rolls_itself(asked):
                    return self.desk.push(prompts.for_step(self, asked))
                self.request = self._with(asked.key, self.roll(asked, asked.known))
            except Breach as breach:
                return self.desk.push(prompts.for_breach(self, str(breach)))
            except Refusal:
                if self._earlier:
                    self.back()
                raise
            else:
                # Only an entry that is being corrected has earlier answers worth keeping.
                spare = result.entry.spare if self.n < self.desk.session.timeline.next_n else ()
                return self.finish(result._replace(entry=replace(result.entry, spare=spare)))

    def _rolls_itself(self, asked: Asked) -> bool:
        """Even with app dice, an attack waits, so that the player can see what it needs and stop there."""
        chance = isinstance(asked.step, Thrown | Draw)
        return self.desk.settings.app_rolls and chance and not asked.outlook and asked.key not in self.request.reask

    def roll(self, asked: Asked, known: tuple[int, ...] = ()) -> Answer:
        """The app's dice for a step. Going back and rolling again gives the same ones."""
        step = asked.step
        key = asked.key, (step.sides, known) if isinstance(step, Thrown) else step.ask
        try:
            step.accept(self._rolled[key])
        except (KeyError, Refusal):
            self._rolled[key] = (
                step.at_random(die, known) if isinstance(step, Thrown) else step.at_random(die)
            ) or Answer()
        return self._rolled[key]

    def _with(self, key: Key, answer: Answer) -> Request:
        request, (step, who, nth) = self.request, key
        answers = [*request.answers, replace(answer, step=step, who=who, nth=nth)]
        return replace(request, answers=answers, reask=request.reask - {key})

    def answer(self, answers: dict[Key, Answer]) -> None:
        self._earlier.append(self.request)
        for key, answer in answers.items():
            self.withdrawn.pop(key, None)
            self.request = self._with(key, answer)
        self.go()

    def type_in(self, typed: dict[str, list[str]]) -> None:
        """Answer steps as a line would."""
        self._earlier.append(self.request)
        self.request = replace(self.request, typed={**self.request.typed, **typed}, reask=frozenset())
        self.go()

    def allow(self, rule: str) -> None:
        self.request = replace(self.request, allowed=(self.request.allowed or frozenset()) | {rule})
        self.go()

    @property
    def can_go_back(self) -> bool:
        return bool(self._earlier)

    def given(self, key: Key) -> Answer | None:
        """The answer that a step had before it was asked again."""
        return self.withdrawn.get(key) or next((a for a in reversed(self.request.answers) if a.key == key), None)

    def back(self) -> None:
        later, self.request = self.request, self._earlier.pop()
        self.withdrawn |= {answer.key: answer for answer in later.answers[len(self.request.answers) :]}
        self.go()

    def change(self, asked: Asked, key: Key) -> None:
        """Ask again for a step that has been answered, or whose default was taken."""
        typed = {name: texts for name, texts in self.request.typed.items() if name != key[0]}
        given = [met.answer for met in asked.met if met.answer.step == key[0]]
        self.request = replace(
            self.request, typed=typed, answers=[*self.request.answers, *given], reask=frozenset({key})
        )
        self.go()

    def ask_everything(self, asked: Asked) -> None:
        self.request = replace(self.request, answers=[*self.request.answers, *(met.answer for met in asked.met)])
        self.asks = "all"
        self.go()

    def trial(self, key: Key, answer: Answer) -> tuple[Campaign, Id, list[str]] | None:
        """The campaign as it would be with this answer, the unit that the action is about, and new breaches."""
        request = replace(self._with(key, answer), allowed=None)
        try:
            result = self._run(request, Hand())
            campaign, subject, breaches = result.campaign, result.subject, list(result.entry.allowed)
        except Asked as asked:
            campaign, subject, breaches = asked.play.campaign, asked.play.subject, asked.play.breaches
        except Refusal:
            return None
        return campaign, subject, [rule for rule in breaches if rule not in (self.request.allowed or ())]
