"""The command that plays a campaign with no screen."""

from collections.abc import Iterable, Iterator

import click

from companion.cli.group import campaign_argument, companion, opened
from companion.core.errors import Refusal


def _lines(arguments: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each line with its number. Blank lines and comments are counted and passed over."""
    lines: list[str] = []
    for argument in arguments:
        try:
            lines += click.open_file("-", encoding="utf-8-sig") if argument == "-" else [argument]
        except UnicodeDecodeError:
            raise Refusal("Standard input is not UTF-8 text. Save the script as UTF-8.") from None
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "#"))


@companion.command()
@campaign_argument
@click.argument("lines", nargs=-1, required=True)
def do(campaign: str, lines: tuple[str, ...]) -> None:
    """Run action lines in order. A - reads them from standard input."""
    from companion.core.names import printable
    from companion.session.script import perform
    from companion.session.session import die

    session = opened(campaign, to_write=True)
    for number, line in _lines(lines):
        try:
            click.echo("\n".join(perform(session, line, die)))
        except Refusal as refusal:
            raise Refusal(f"Line {number}, `{printable(line.strip()[:80])}`: {refusal}") from None
