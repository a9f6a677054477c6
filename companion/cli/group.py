"""The group of commands, and the arguments that they share."""

import errno
import gc
import os
import re
import sys
from typing import TYPE_CHECKING, Any

import click

from companion import __version__
from companion.core.errors import Refusal, guarded

if TYPE_CHECKING:
    from companion.session.session import Session


_kept_until_exit: list[object] = []


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            with guarded(click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
                try:
                    return super().invoke(ctx)
                except OSError as error:
                    # This is how Windows says that whatever was reading the output has stopped.
                    if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
                        raise BrokenPipeError(errno.EPIPE, error.strerror) from None
                    raise
        except Refusal as refusal:
            from companion.store.logfile import Damaged

            way_out = "\n`companion recover` makes a copy of all that can be read." * isinstance(refusal, Damaged)
            click.echo(f"{refusal}{way_out}", err=True)
            ctx.exit(1)


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="table-companion %(version)s")
@click.pass_context
def companion(context: click.Context) -> None:
    """A companion for the wargaming table. With no command, it opens the app on the last campaign.

    CAMPAIGN is a name, or a path ending in .jsonl.
    """
    if context.invoked_subcommand is None:
        from companion.cli.app import launch

        launch(None)


def _for_the_shell(name: str) -> str:
    """Zsh and fish quote a completion themselves. Bash and PowerShell insert it as it is given."""
    shell, word = os.environ.get("_COMPANION_COMPLETE"), os.environ.get("COMP_WORDS", "").rpartition("\n")[2]
    if shell == "bash_complete" and not word.startswith(("'", '"')):
        # Click's script takes off one backslash of the two.
        return re.sub(r"[^\w.-]", r"\\\\\g<0>", name)
    if shell == "powershell_complete" and re.search(r"[^\w.-]", name):
        return "'" + re.sub("['\u2018\u2019]", r"\g<0>\g<0>", name) + "'"
    return name


def _campaigns(context: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
    """The names that start as typed, or else the shell's own completion of a path."""
    from click.shell_completion import CompletionItem

    from companion.core.names import fold
    from companion.store.places import campaign_files, name_of

    files = campaign_files(archived=bool(context.params.get("restore")))
    # A letter added and taken off again keeps the space that the text may end with.
    start = fold(f"{typed}x")[:-1]
    names = [name for name in map(name_of, files) if fold(name).startswith(start)]
    if not names or typed.startswith(("./", "../", "/", "~")):
        return [CompletionItem(typed, type="file")]
    return [_for_the_shell(name) for name in names]


def games(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from companion.session.games import installed

    return [name for name in installed() if name.startswith(typed)]


campaign_argument = click.argument("campaign", shell_complete=_campaigns)


def opened(campaign: str, *, to_write: bool = False) -> "Session":
    """Open a campaign, and tell the player if its last line is torn."""
    from companion.session.session import Session
    from companion.store.places import existing

    _kept_until_exit[:] = [session := Session(existing(campaign))]
    gc.freeze()
    gc.enable()
    if to_write and (told := session.mend()):
        click.echo(told, err=True)
    elif session.log.torn:
        click.echo("The last line of the log is unfinished, and is left out.", err=True)
    return session
