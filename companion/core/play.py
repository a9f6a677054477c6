"""The draft of one entry, on which a procedure works."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar, cast

from msgspec.structs import replace

from companion.core.book import Book, Trait
from companion.core.cards import Card
from companion.core.errors import Breach, Impossible
from companion.core.events import Allowed, Counted, Dropped, Edited, Event, Gained, Got, Lost, Owed, Settled
from companion.core.names import fold
from companion.core.state import Battle, Campaign, Effect, Figure, Gang, Gear, Holder, Id, Span, Todo, Unit, tally_key

if TYPE_CHECKING:
    from companion.core.ruleset import Ruleset

H = TypeVar("H", bound=Holder)


class Play:
    """A procedure emits events here, and `campaign` shows them at once.

    A gang or unit that was read earlier is a snapshot: `now` gives it as it stands.
    """

    def __init__(
        self, game: "Ruleset", campaign: Campaign, n: int, gang: Id, allowed: Collection[str] | None = ()
    ) -> None:
        """`allowed` holds the breaches that the player has let through. None lets all through."""
        self.game, self.campaign, self.n, self.gang_id = game, campaign, n, gang
        self.subject: Id = ""
        self.events: list[Event] = []
        self.titles: list[str] = []
        self.said: list[str] = []
        self.breaches: list[str] = []
        self._allowed = allowed
        self._ids: dict[str, int] = {}

    @property
    def book(self) -> Book:
        return self.game.book(self.campaign)

    @property
    def gang(self) -> Gang:
        if gang := self.campaign.gangs.get(self.gang_id):
            return gang
        noun = self.game.gang_noun
        raise Impossible(f"Its {noun} is not there." if self.gang_id else f"There is no {noun} yet. Found one first.")

    @property
    def roster(self) -> list[Unit]:
        return self.campaign.roster(self.gang.id)

    @property
    def battle(self) -> Battle:
        """The battle that the gang is fighting."""
        if battle := self.campaign.open_battle(self.gang.id):
            return battle
        raise Impossible(f"{self.gang.name} is not in a battle. Start one first.")

    @property
    def last_battle(self) -> Battle:
        """The battle that the gang is fighting, or else the one it fought last."""
        if battle := self.campaign.last_battle(self.gang.id):
            return battle
        raise Impossible(f"{self.gang.name} has not fought a battle yet.")

    def option(self, name: str) -> str:
        return self.game.option(self.campaign, name)

    def now(self, holder: H) -> H:
        return cast(H, self.campaign.holder(holder.id))

    def card(self, figure: Figure, *, lasting: bool = False) -> Card:
        return Card(self.game, self.campaign, self.campaign.figure(figure.id), lasting=lasting)

    @contextmanager
    def acting(self, gang: Id) -> Iterator[None]:
        """Act for another gang for a while, such as the opponent's."""
        own, self.gang_id = self.gang_id, gang
        yield
        self.gang_id = own

    def title(self, text: str) -> None:
        """Say what was done: the entry's heading in the log."""
        self.titles.append(text)

    def say(self, text: str) -> None:
        """Say what came of it."""
        self.said.append(text)

    def new_id(self, label: str) -> Id:
        label = fold(label).replace(" ", "-").replace("/", "-")
        self._ids[label] = seen = self._ids.get(label, 0) + 1
        return f"{self.n}.{label}" if seen == 1 else f"{self.n}.{label}.{seen}"

    def emit(self, *events: Event) -> None:
        for event in events:
            self.campaign = event.apply(self.campaign)
            self.events.append(event)

    def require(self, holds: object, rule: str) -> None:
        """Refuse a breach of a limit, price or sequence, unless the player has allowed it."""
        if holds or rule in self.breaches:
            return
        if self._allowed is not None and rule not in self._allowed:
            raise Breach(rule)
        self.breaches.append(rule)
        if self.gang_id in self.campaign.gangs:
            self.emit(Allowed(self.gang_id, rule))

    def edit(self, holder: Holder, **fields: Any) -> None:
        self.emit(Edited(holder.id, **fields))

    def count(self, holder: Holder, key: str, by: int) -> None:
        if by:
            self.emit(Counted(holder.id, key, by))

    def set_count(self, holder: Holder, key: str, to: int) -> None:
        self.count(holder, key, to - self.now(holder).count(key))

    def tally(self, what: str, who: Holder, by: int = 1, span: Span = "battle") -> None:
        """Count something about a gang or figure in the gang's latest battle."""
        self.count(self.last_battle, tally_key(what, who.id, span), by)

    def set_tally(self, what: str, who: Holder, to: int, span: Span = "battle") -> None:
        self.set_count(self.last_battle, tally_key(what, who.id, span), to)

    def gain(self, holder: Holder, effect: Effect | str, **fields: Any) -> Effect:
        """Give an effect, or the book's trait of that name, with any fields replaced."""
        effect = self.book.traits[effect] if isinstance(effect, str) else effect
        effect = replace(effect.effect if isinstance(effect, Trait) else effect, **fields)
        effect = replace(effect, id=self.new_id(effect.name))
        self.emit(Gained(holder.id, effect))
        return effect

    def lose(self, holder: Holder, effect: Effect | str) -> bool:
        """Take away an effect, or the first of that name. False if there is none."""
        found = self.now(holder).effect(effect) if isinstance(effect, str) else effect
        if found:
            self.emit(Lost(holder.id, found.id))
        return found is not None

    def give(self, holder: Holder, gear: Gear) -> Gear:
        gear = replace(gear, id=self.new_id(gear.name))
        self.emit(Got(holder.id, gear))
        return gear

    def drop(self, holder: Holder, gear: Gear) -> None:
        self.emit(Dropped(holder.id, gear.id))

    def move(self, gear: Gear, source: Holder, to: Holder) -> None:
        """Hand an item over. It keeps the price that was paid for it."""
        self.emit(Dropped(source.id, gear.id), Got(to.id, gear))

    def owe(self, name: str, verb: str, subject: Holder | None = None, rule: str = "", **fields: Any) -> None:
        """Put a roll or a choice on the gang's to-do list. `rule` names its page in the lookup."""
        if rule:
            fields["facts"] = {"rule": rule, **fields.get("facts", {})}
        who, id = subject.id if subject else "", self.new_id(f"do {verb}")
        self.emit(Owed(Todo(name=name, id=id, gang=self.gang.id, verb=verb, subject=who, **fields)))

    def owe_once(self, name: str, verb: str, subject: Holder | None = None, rule: str = "", **fields: Any) -> None:
        """As `owe`, unless the list already has such a to-do."""
        if not self.owed(verb, subject):
            self.owe(name, verb, subject, rule, **fields)

    def owed(self, verb: str, subject: Holder | None = None) -> list[Todo]:
        """The gang's to-dos for a verb, about this subject if one is given."""
        todos = [todo for todo in self.campaign.todos if todo.verb == verb and todo.gang == self.gang_id]
        return [todo for todo in todos if subject is None or todo.subject == subject.id]

    def settle(self, verb: str, subject: Holder | None = None) -> Todo | None:
        """Cross off the first such to-do, if there is one."""
        for todo in self.owed(verb, subject):
            self.emit(Settled(todo.id))
            return todo
        return None

    def settle_all(self, todos: Iterable[Todo]) -> None:
        self.emit(*[Settled(todo.id) for todo in todos])

    def lapse(self, figure: Figure) -> None:
        """Cross off all that is still to do about a figure, or about any model of it."""
        self.settle_all(t for t in self.campaign.todos if figure.id in (t.subject, t.subject.partition("/")[0]))

    def remove(self, figure: Figure, fate: str = "dead") -> None:
        """A figure dies or leaves, and what was still to do about it lapses."""
        self.edit(figure, fate=fate)
        self.lapse(figure)
