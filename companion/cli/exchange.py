"""The commands that bring rosters and house rules in, and write sheets out."""

from os.path import expanduser
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli.group import campaign_argument, companion, opened
from companion.core.errors import Refusal

if TYPE_CHECKING:
    from companion.core.run import Request
    from companion.session.session import Session

# Windows' shells leave `~` to the program.
file_argument = click.argument(
    "file", type=click.Path(readable=False), callback=lambda context, parameter, file: Path(expanduser(file or ""))
)
preview_option = click.option("--preview", is_flag=True, help="Show what it would do, and save nothing.")


def _carry_out(session: "Session", request: "Request", preview: bool) -> None:
    from companion.core.run import Asked, Hand
    from companion.session.session import die

    try:
        result = (session.attempt if preview else session.do)(request, Hand(die))
    except Asked as asked:
        raise asked.refusal() from None
    entry = result.entry
    heading = f"Preview, not saved: {entry.title}" if preview else f"{entry.n}  {entry.title}"
    click.echo("\n".join([heading, *entry.said, *result.notes]))


@companion.command("import")
@campaign_argument
@file_argument
@click.option("--name", help="Call the gang this, whatever the file says.")
@click.option("--type", "kind", metavar="TYPE", help="The gang's type, for a file that does not name one.")
@click.option("--saves", metavar="UNITS", help="Accept the invulnerable saves offered for these units, or `all`.")
@preview_option
def import_roster(
    campaign: str, file: Path, name: str | None, kind: str | None, saves: str | None, preview: bool
) -> None:
    """Add a gang from a roster file: .ros, .rosz, .json or .csv."""
    from companion.core.lines import amended
    from companion.session.imports import import_request

    session = opened(campaign, to_write=not preview)
    typed = {step: [text] for step, text in {"name": name, "type": kind, "saves": saves}.items() if text is not None}
    _carry_out(session, amended(import_request(session, file), session.campaign, typed), preview)


@companion.command()
@campaign_argument
@file_argument
@click.option("--gang", help="Whose sheet or roster. By default, the first gang's.")
@click.option("--force", is_flag=True, help="Replace the file if it is there.")
def export(campaign: str, file: Path, gang: str | None, force: bool) -> None:
    """Write a sheet (.html), the chronicle (.md), a gang (.csv, .json) or the log (.jsonl)."""
    from companion.core.lines import gang_named
    from companion.session import exports

    session = opened(campaign)
    gang_id = gang_named(session.campaign, gang) if gang else session.first_gang
    try:
        click.echo(exports.export(session, gang_id, file, overwrite=force))
    except exports.Exists as refusal:
        raise Refusal(f"{refusal} Add --force to replace it.") from None


@companion.command()
@campaign_argument
@file_argument
@preview_option
def adopt(campaign: str, file: Path, preview: bool) -> None:
    """Bring a TOML file of house rules into force."""
    from companion.session.house import adopt_request

    session = opened(campaign, to_write=not preview)
    _carry_out(session, adopt_request(session, file), preview)
