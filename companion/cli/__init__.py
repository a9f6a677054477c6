"""The `companion` command. Each command imports what it needs, so that none pays for Textual but the app."""

import gc
import io
import os
import sys

from companion.cli import app, campaigns, exchange, play, showing, table  # noqa: F401
from companion.cli.group import companion


def main() -> None:
    # Opening a log makes many objects and no cycles, so the collector would only slow the start.
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        # On Windows, click would expand `*`, `?`, `$` and `%` in action lines, as if they were file names.
        companion(prog_name="companion", windows_expand_args=False)
    except SystemExit as done:
        if done.code or "textual" in sys.modules:
            raise
        # All is saved and printed, and freeing a long log object by object would take a sixth as long again.
        sys.stdout.flush()
        os._exit(0)
