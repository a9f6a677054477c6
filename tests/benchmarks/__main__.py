"""Times the installed app in a real pty, and its commands, against the bare Textual floor.

Run it with `python -m tests.benchmarks`. It prints a Markdown table for each size of campaign.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random, randrange
from statistics import median

from companion.core.run import Asked, Hand
from companion.session import games
from companion.session.session import Session
from tests.benchmarks.campaigns import generate
from tests.benchmarks.terminal import Terminal

COMPANION = str(Path(sys.executable).with_name("companion"))
FLOOR = [sys.executable, str(Path(__file__).with_name("floor.py"))]
DOWN, UP, HOME, DELETE = "\x1b[B", "\x1b[A", "\x1b[H", "\x1b[3~"
ONE_FIGHTER = {"necromunda": "weapon=unarmed", "mordheim": "", "dark-streets": "models=1", "40k": "models=1"}
# The targets for the smaller campaign and the larger. A float is a multiple of the floor.
TARGETS = {
    "First frame": (1.7, 4.0),
    "Memory": (1.7, 5.0),
    "Select, p95": (33, 33),
    "Roll, p95": (33, 33),
    "Undo, p95": (33, 33),
    "Redo, p95": (33, 33),
    "Lookup, p95": (33, 33),
    "Attack and its odds, p95": (33, 33),
    "Odds of twenty attacks, slowest": (33, 33),
    "Post-battle pass, p95": (33, 33),
    "Correct entry 1, to its preview": (300, 3000),
    "Undo that correction": (300, 3000),
    "Strike entry 1": (300, 3000),
    "`do`": (1.0, 3.0),
    "`show`": (1.0, 3.0),
    "`lookup`": (0.7, 0.7),
    "`roll`": (0.7, 0.7),
}


def p95(times):
    times = sorted(filter(None, times))
    return times[min(round(len(times) * 0.95), len(times)) - 1]


class Bench:
    def __init__(self, folder, runs):
        self.folder, self.runs = folder, runs
        self.env = os.environ | {"COMPANION_HOME": str(folder / "home")}
        self.floors = []

    def terminal(self, command, marker):
        return Terminal(command, self.env, self.folder, marker)

    def fresh(self, log):
        return str(shutil.copy(log, self.folder / "played.jsonl"))

    def floor(self):
        with self.terminal(FLOOR, "READY-MARK") as floor:
            self.floors.append((floor.first_frame, floor.memory))

    def command(self, *arguments, runs=None):
        times = []
        for _ in range(runs or self.runs):
            start = time.perf_counter()
            subprocess.run([COMPANION, *arguments], env=self.env, cwd=self.folder, check=True, capture_output=True)
            times.append((time.perf_counter() - start) * 1000)
        return median(times)

    def starting(self, log):
        """The floor is started between the app's runs, so that both meet the same machine."""
        frames, lookups, rolls = [], [], []
        for _ in range(3 * self.runs):
            self.floor()
            lookups.append(self.command("lookup", "wound", runs=1))
            rolls.append(self.command("roll", "2d6+1", runs=1))
            with self.terminal([COMPANION, "open", self.fresh(log)], " help ") as app:
                frames.append(app.first_frame)
        return {"First frame": median(frames), "`lookup`": median(lookups), "`roll`": median(rolls)}

    def playing(self, log):
        with self.terminal([COMPANION, "open", self.fresh(log)], "Dice log") as app:
            app.settle(2)
            found = {"Memory": app.memory, "Idle CPU, %": app.idle_cpu(2)}
            found["Select, p95"] = p95(app.press(DOWN) for _ in range(20))
            found["Roll, p95"] = p95(app.press(key) for roll in range(20) for key in ("r", str(roll % 6 + 1), "\r"))
            found["Undo, p95"] = p95(app.press("u") for _ in range(20))
            found["Redo, p95"] = p95(app.press("U") for _ in range(20))
            lookups = []
            for query in ("wound", "chrage", "line of sight", "morale tset"):
                lookups += [app.press(key) for key in f"/{query}"]
                app.escape()
            found["Lookup, p95"] = p95(lookups)
            found["Attack and its odds, p95"] = p95(self.attacks(app))
            found["Odds of twenty attacks, slowest"] = max(filter(None, self.twenties(app, log)))
            found["Post-battle pass, p95"] = p95(self.aftermath(app))
            found["Memory after all of that"] = app.memory
        return found

    def attacks(self, app):
        app.press(HOME)
        for _ in range(8):
            for key in "f\r\r\r\r":
                yield app.press(key)
                if "app rolls" in app.text or " ! " in app.text:
                    break
            app.escape()
            app.escape()
            app.press(DOWN)

    def aftermath(self, app):
        """Enter takes each default and has the app roll, and Ctrl+N passes over whatever is refused."""
        app.press("E")
        for key in "\r" * 7 + "\x1bt" + ("\r" * 4 + "\x0e") * 4:
            taken = app.press(key)
            yield taken if key != "\x1b" else None
            if "Nothing is due" in app.text or "ends the to-do list" in app.text:
                return

    def twenties(self, app, log):
        """Each unit on the table makes twenty attacks on an enemy. Those that the rules refuse are left out."""
        session = Session(log)
        campaign, battle = session.campaign, session.campaign.open_battle(session.first_gang)
        ours, theirs = ([*filter(battle.standing, campaign.roster(gang))] for gang in battle.gangs[:2])
        for unit, foe in zip(ours, cycle([unit.name for unit in theirs] or ["typed"])):
            app.type(f':odds attack "{unit.name}" target="{foe}" attacks=20 {ONE_FIGHTER[session.game.id]}')
            taken = app.press("\r")
            yield taken if "%" in app.text else None
            app.escape()
            app.escape()

    def correcting(self, log):
        """Entry 1 founds the first gang. With a new name for it, the state never returns to what it was."""
        with self.terminal([COMPANION, "open", self.fresh(log)], "Dice log") as app:
            app.settle(2)

            def previewed(line):
                times = []
                for _ in range(3):
                    app.escape()
                    app.type(f":{line}")
                    times.append(app.press("\r", "would change"))
                return median(times)

            found = {"Correct entry 1, to its preview": previewed("fix 1 name=Renamed")}
            app.press("\r", "takes it all back|corrected")
            app.settle(0.5)
            found["Undo that correction"] = app.press("u", "Undid")
            back = max(len(Session(log).timeline.entries) - 400, 2)
            return found | {"Correct 400 entries back": previewed(f"insert {back} set-gang name=Renamed")}

    def commands(self, log):
        played, sheet = self.fresh(log), str(self.folder / "gang.json")
        return {
            "`do`": self.command("do", played, "next"),
            "`show`": self.command("show", played),
            "`odds`": self.command("odds", "20d6"),
            "`export` to HTML": self.command("export", played, str(self.folder / "gang.html"), "--force"),
            "`export` to Markdown": self.command("export", played, str(self.folder / "gang.md"), "--force"),
            "`export` to JSON": self.command("export", played, sheet, "--force"),
            "`import`": self.command("import", played, sheet),
        }


def striking(log, n):
    """With no screen: dice that are newly needed are rolled, and an entry that needs a new choice is struck."""
    session, times = Session(log), []
    for _ in range(3):
        start, rework, rng = time.perf_counter(), session.rework("strike", n), Random(0)
        hand = Hand(partial(rng.randint, 1))
        while rework.progress < 1:
            try:
                rework.advance(hand)
            except Asked:
                rework.given_up.add(rework.asking)
        rework.entry()
        times.append((time.perf_counter() - start) * 1000)
    return {f"Strike entry {n}": median(times)}


def cell(name, value, large, floor):
    target = TARGETS.get(name, (None, None))[large]
    if isinstance(target, float):
        ratio = value / floor[name == "Memory"]
        return f"{value:.0f} ({ratio:.2f}×)" + " **miss**" * (ratio > target)
    return f"{value:.{1 if value < 10 else 0}f}" + " **miss**" * bool(target and value > target)


def report(size, large, results, floors):
    names = sorted(next(iter(results.values())), key=lambda name: name.startswith("`"))
    print(f"\n### {size:,} entries\n\n| ms, or MiB | Target | {' | '.join(results)} |\n|{'---|' * (len(results) + 2)}")
    print(f"| The floor: first frame, memory | | {' | '.join(f'{f[0]:.0f}, {f[1]:.0f}' for f in floors.values())} |")
    for name in names:
        target = TARGETS.get(name, ("", ""))[large]
        cells = (cell(name, results[game][name], large, floors[game]) for game in results)
        print(f"| {name} | {target}{'×' * isinstance(target, float)} | {' | '.join(cells)} |", flush=True)


def growth(small, large):
    """How many times as much the larger campaign costs, by the worst game."""
    names = ("First frame", "Memory", "Correct entry 1, to its preview", "Strike entry 1", "Strike entry 3", "`do`")
    print("\n### Growth\n\n| | Times as much, at worst |\n|---|---|")
    for name in ("Entries", *names):
        print(f"| {name} | {max(large[game][name] / small[game][name] for game in small):.1f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=randrange(10**6))
    parser.add_argument("--games", nargs="+", default=[game.id for game in games.every_game()])
    parser.add_argument("--sizes", nargs="+", type=int, default=[5000, 50_000])
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the generated campaigns")
    options = parser.parse_args()
    print(f"Seed {options.seed}. Medians of {options.runs} runs, or the 95th percentile of keys.")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options.runs)
        logs = {
            game: generate(game, options.keep or bench.folder, options.sizes, options.seed) for game in options.games
        }
        tables = []
        for size in options.sizes:
            results, floors = {}, {}
            for game in options.games:
                log, bench.floors = logs[game][size], []
                results[game] = bench.starting(log) | bench.playing(log) | bench.correcting(log)
                results[game] |= striking(log, 1) | striking(log, 3) | bench.commands(log)
                results[game]["Entries"] = len(Session(log).timeline.entries)
                floors[game] = [median(column) for column in zip(*bench.floors, strict=True)]
            report(size, size > 5000, results, floors)
            tables.append(results)
        if len(tables) > 1:
            growth(tables[0], tables[-1])


if __name__ == "__main__":
    main()
