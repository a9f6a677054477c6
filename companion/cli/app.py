"""The commands that open the app."""

import sys
from pathlib import Path

import click

from companion.cli.group import campaign_argument, companion, games
from companion.core.errors import Refusal


def launch(path: Path | None, *, remember: bool = True) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("The app needs a terminal. For scripts, see `companion do`, `show` and `log` in --help.")
    from companion.tui.app import Companion

    Companion(path, remember=remember).run()


@companion.command("open")
@campaign_argument
def open_campaign(campaign: str) -> None:
    """Open the app on a campaign."""
    from companion.store.places import existing

    launch(existing(campaign))


@companion.command()
@click.argument("game", required=False, shell_complete=games)
def demo(game: str | None) -> None:
    """Open the app on a throwaway campaign, in mid-battle."""
    from tempfile import TemporaryDirectory

    from companion.session.demo import play_demo
    from companion.session.games import every_game, named

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        launch(play_demo(named(game) if game else every_game()[0], Path(folder)).log.path, remember=False)
