"""The real app under Textual's Pilot, played by keys and read as text."""

from contextlib import asynccontextmanager

from companion.exchange.snapshot import snapshot
from companion.tui.app import Companion
from companion.tui.modes.progress import Progress
from companion.tui.text import cells

NAMED = ("enter", "space", "escape", "tab", "up", "down", "left", "right", "home", "end", "backspace", "delete")

BATTLE = """
gang Ash type=helot patron=khorne
recruit Voss type=demagogue gear=autopistol,axe
recruit Grub type=ganger gear=autogun
recruit Nix type=ganger
gang Iron type=goliath
recruit Krag type=leader gang=Iron
recruit Slab type=ganger gang=Iron
battle vs=Iron
"""


class Player:
    """`keys` counts every key that has been pressed."""

    def __init__(self, app, pilot):
        self.app, self.pilot, self.desk, self.keys = app, pilot, app.table.desk, 0

    async def press(self, *keys):
        """Each is the name of a key, or else text to type."""
        for key in keys:
            named = key in NAMED or key.startswith(("ctrl+", "shift+", "page"))
            presses = [key] if named else ["space" if char == " " else char for char in key]
            self.keys += len(presses)
            await self.pilot.press(*presses)
            await self._finish()
            assert "met a bug" not in self.screen, self.screen

    async def click(self, *texts):
        """For each in turn, click the last place on the screen that shows it."""
        for text in texts:
            found = [(y, line) for y, line in enumerate(self.screen.split("\n")) if text in line]
            assert found, f"No {text!r} in:\n{self.screen}"
            y, line = found[-1]
            await self.pilot.click(offset=(cells(line[: line.rindex(text)]), y))
            await self._finish()

    async def _finish(self):
        """Wait for work that is done between repaints."""
        while any(isinstance(mode, Progress) for mode in self.desk.modes) or " searching " in self.screen:
            await self.pilot.pause(0.02)

    @property
    def screen(self):
        table = self.app.table
        return "\n".join(table.render_line(y).text.replace("\u00a0", " ") for y in range(table.size.height))

    @property
    def asking(self):
        """Whether a prompt, menu or page is open."""
        return bool(self.desk.modes)

    @property
    def last(self):
        return self.desk.session.timeline.entries[-1]

    def logged(self):
        """The numbers of the entries that the log pane lists."""
        timeline = self.desk.session.timeline
        return [timeline.entries[place].n for place in self.desk.log.places(timeline)]

    def shown(self):
        return snapshot(self.desk.game, self.desk.session.campaign)

    def gang(self, name=None):
        return next(gang for gang in self.shown()["gangs"] if name in (None, gang["name"]))

    def unit(self, name):
        return next(unit for gang in self.shown()["gangs"] for unit in gang["units"] if unit["name"] == name)


@asynccontextmanager
async def playing(path=None, size=(80, 24)):
    app = Companion(path)
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        if not app.table.desk.warm:
            app.table.desk.settle_in()
        yield Player(app, pilot)
