"""The commands that show a campaign and its log, with no screen."""

from collections.abc import Iterable, Iterator
from typing import Any

import click

from companion.cli.group import campaign_argument, companion, opened

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _echo_json(data: object) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(data)).decode())


def _gang_lines(gang: dict[str, Any], counters: Iterable[str], columns: Iterable[str]) -> Iterator[str]:
    from companion.reference.layout import grid_lines

    totals = {**gang["totals"], **{key: gang["counters"][key] for key in counters}}
    facts = [gang["name"], gang["type"], *(f"{name} {amount}" for name, amount in totals.items())]
    if battle := gang.get("battle"):
        facts.append(f"{battle['name']}, round {battle['round']}, {battle['phase']} phase")
    yield " \u00b7 ".join(filter(None, facts))
    stats = [name for name in columns if any(name in unit["stats"] for unit in gang["units"])]
    grid = [["Name", "Type", *stats, "Value", ""]]
    for unit in gang["units"]:
        kept = [f"{key} {count}" for key, count in unit["counters"].items() if key in ("xp", "renown") and count]
        held = dict.fromkeys([*unit["state"], *kept, *(item["name"] for item in unit["gear"]), *unit["traits"]])
        name = unit["name"] + (f" \u00d7{unit['models']}" if "members" in unit else "")
        grid.append(
            [name, unit["type"], *(unit["stats"].get(s, "") for s in stats), str(unit["value"]), ", ".join(held)]
        )
    yield from grid_lines(grid, 10**6) if gang["units"] else ()
    lists = {"Traits": gang["traits"], "Stash": [item["name"] for item in gang["stash"]], "To do": gang["todo"]}
    lists["Allowed anyway"] = gang["allowed"]
    yield from (f"{heading}: {'; '.join(items)}" for heading, items in lists.items() if items)


@companion.command()
@campaign_argument
@json_option
def show(campaign: str, as_json: bool) -> None:
    """Show the gangs and the effects in force."""
    from companion.exchange.snapshot import snapshot

    session = opened(campaign)
    shown = snapshot(session.game, session.campaign)
    if as_json:
        return _echo_json(shown)
    counters = [counter.key for counter in session.game.gang_counters]
    blocks = [
        f"{session.name} \u00b7 {session.game.title}",
        *("\n".join(_gang_lines(g, counters, session.game.stat_named)) for g in shown["gangs"]),
    ]
    if shown["effects"]:
        blocks.append("\n".join(["In force:", *(f"{e['name']} ({e['on']}): {e['text']}" for e in shown["effects"])]))
    click.echo("\n\n".join(blocks))


@companion.command()
@campaign_argument
@json_option
def log(campaign: str, as_json: bool) -> None:
    """List the entries, oldest first."""
    timeline = opened(campaign).timeline
    rows = [
        {
            "n": entry.n,
            "text": entry.text,
            "standing": timeline.stands(entry),
            "status": timeline.standing(entry),
            "corrected": bool(timeline.said_before(entry)),
            "verb": entry.verb,
            "at": entry.at,
        }
        for entry in timeline.entries
    ]
    if as_json:
        return _echo_json(rows)
    marks = (row["status"] or ("corrected" if row["corrected"] else "") for row in rows)
    lines = (
        f"{row['n']:>4}  {f'({mark}) ' if mark else ''}{row['text']}" for row, mark in zip(rows, marks, strict=True)
    )
    click.echo("\n".join(lines), nl=bool(rows))
