"""The places that matching exploration dice lead to."""

from collections import Counter
from collections.abc import Callable, Sequence

from companion.core.book import Book, Row
from companion.core.play import Play
from companion.core.rolls import Roll, Throw, check, on_table, total
from companion.core.steps import Choose, Procedure, confirm, maybe
from rulesets.common.figures import by_id
from rulesets.mordheim import hired_swords, loot, psychology
from rulesets.mordheim.leader import bury
from rulesets.mordheim.warriors import for_warband, heroes, leader_of, searchers, warrior_option


def location(book: Book, faces: Sequence[int]) -> Row | None:
    """The largest matching set, and of two the higher."""
    many, face = max(((many, face) for face, many in Counter(faces).items()), default=(0, 0))
    table = next((table for table in book.tables.values() if table.number("set") == many > 1), None)
    return table.row(face) if table else None


def finds(play: Play, row: Row, key: str = "finds") -> Procedure[None]:
    for text in for_warband(row, key, play.gang):
        yield from loot.find(play, text)


def _leader_passes(play: Play) -> Procedure[bool]:
    leader = leader_of(play.campaign, play.gang_id)
    return leader is not None and (yield from psychology.passes(play, play.card(leader), "Ld", step="test"))


def _well(play: Play, row: Row) -> Procedure[None]:
    if among := by_id(searchers(play.campaign, play.gang_id) or heroes(play)):
        toughest = max(among.values(), key=lambda hero: play.card(hero).number("T"))
        hero = yield from Choose("hero", "Who goes down the well?", among, warrior_option, default=toughest.id)
        if (yield from check("test", f"{hero.name} in the well", "D6", play.card(hero).number("T"), under=True)):
            yield from loot.find(play, "1 shards")
        else:
            play.count(hero, "misses", 1)
            play.say(f"{hero.name} misses the next battle")


def _shop(play: Play, row: Row) -> Procedure[None]:
    gold = yield from total("amount", "Gold in the shop", "D6")
    yield from loot.find(play, f"{gold} gold")
    if gold == 1:
        yield from loot.find(play, "1 Lucky Charm")


def _tavern(play: Play, row: Row) -> Procedure[None]:
    sober = play.gang.type in row.names("sober") or (yield from _leader_passes(play))
    yield from finds(play, row, "finds" if sober else "failed")


def _merchant(play: Play, row: Row) -> Procedure[None]:
    def read(throw: Throw) -> str:
        return "1 Merchants' token" if throw.double else f"{throw.total} gold"

    yield from loot.find(play, (yield from Roll("amount", row.name, "2D6x5", read)))


def _wardog(play: Play, row: Row) -> Procedure[None]:
    yield from finds(play, row)
    if (yield from _leader_passes(play)):
        yield from loot.find(play, "1 Wardog")


def _pit(play: Play, row: Row) -> Procedure[None]:
    among = by_id(searchers(play.campaign, play.gang_id))
    if hero := (yield from maybe("hero", "Send a Hero into the Pit?", among, warrior_option, "Nobody", hint=row.text)):
        returns = yield from check("test", f"{hero.name} in the Pit", "D6", 2, labels=("lost", "returns"))
        yield from finds(play, row) if returns else bury(play, hero)


_PLACES: dict[str, Callable[[Play, Row], Procedure[None]]] = {
    "well": _well,
    "shop": _shop,
    "tavern": _tavern,
    "merchant": _merchant,
    "wardog": _wardog,
    "pit": _pit,
    "favour": lambda play, row: hired_swords.return_a_favour(play),
}


def visit(play: Play, row: Row) -> Procedure[None]:
    play.say(row.name)
    if "optional" in row.facts and f"finds:{play.gang.type}" not in row.facts:
        if not (yield from confirm("loot", f"Loot the {row.name}?", hint=row.text)):
            return
    if then := row.fact("then"):
        row = yield from on_table("then", play.book.tables[then])
    yield from _PLACES.get(row.does, finds)(play, row)
