"""A program in a real pty, timed from outside. This needs Linux, for the pty and for /proc."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from pathlib import Path

ESCAPES = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()][0-9A-Za-z]|[=>78])")
QUIET = 0.08


class Terminal:
    def __init__(self, command, env, cwd, marker):
        """`first_frame` is the time, in ms, until the marker is painted."""
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
        env = env | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "COLUMNS": "120", "LINES": "40"}
        start = time.perf_counter()
        self.process = subprocess.Popen(
            command, stdin=slave, stdout=slave, stderr=slave, env=env, cwd=cwd, start_new_session=True
        )
        os.close(slave)
        self.first_frame = self._until(start, marker)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def _until(self, start, marker):
        """To the marker or, with none, to the last byte before the output goes quiet."""
        self.seen, last = b"", None
        while select.select([self.master], [], [], QUIET if last and not marker else 60 if marker else 1)[0]:
            self.seen, last = self.seen + os.read(self.master, 1 << 16), time.perf_counter()
            if marker and re.search(marker.encode(), ESCAPES.sub(b"", self.seen)):
                return (last - start) * 1000
        if marker:
            raise TimeoutError(f"{marker!r} never came: {self.text[-2000:]}")
        return (last - start) * 1000 if last else None

    @property
    def text(self):
        return ESCAPES.sub(b"", self.seen).decode(errors="replace")

    def settle(self, seconds):
        while select.select([self.master], [], [], seconds)[0]:
            os.read(self.master, 1 << 16)

    def press(self, keys, marker=None):
        """The time, in ms, from a key to its repaint."""
        self.settle(0.01)
        start = time.perf_counter()
        os.write(self.master, keys.encode())
        return self._until(start, marker)

    def type(self, text):
        """A burst of keys can go quiet before the app has taken them all."""
        self.press(text)
        self.settle(0.4)

    def escape(self):
        self.press("\x1b")

    @property
    def memory(self):
        """Resident MiB."""
        return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) / 1024

    def idle_cpu(self, seconds):
        """The share of one core, in per cent, that it uses when left alone."""

        def used():
            return sum(
                int(task.joinpath("schedstat").read_text().split()[0])
                for task in Path(f"/proc/{self.process.pid}/task").iterdir()
            )

        before = used()
        time.sleep(seconds)
        return (used() - before) / 1e7 / seconds
