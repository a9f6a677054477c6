"""BattleScribe's tree of selections, the same from its XML and from New Recruit's JSON."""

from collections.abc import Iterator
from typing import Any

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, XMLParser
from msgspec import Struct, field

from companion.core.errors import Refusal
from companion.exchange.files import DEEPEST, MOST_ELEMENTS, TOO_DEEP, TOO_MANY
from companion.exchange.foreign import label

# New Recruit writes whatever looks like a number as one, even a name or an id.
Loose = str | int | float | bool | None
_LISTS = ("forces", "selections", "costs", "costLimits", "categories", "profiles", "characteristics", "rules")


class Node(Struct, rename="camel"):
    """Any element: the roster, a force, a selection, a profile, a cost and so on."""

    name: Loose = ""
    custom_name: Loose = ""
    type: Loose = ""
    type_name: Loose = ""
    profile_type_name: Loose = ""
    type_id: Loose = ""
    number: Loose = 1
    value: Loose = ""
    points: Loose = ""
    primary: Loose = False
    text: Loose = field(default="", name="$text")
    description: Loose = ""
    catalogue_name: Loose = ""
    game_system_name: Loose = ""
    game_system_id: Loose = ""
    forces: "list[Node]" = []
    selections: "list[Node]" = []
    costs: "list[Node]" = []
    cost_limits: "list[Node]" = []
    categories: "list[Node]" = []
    profiles: "list[Node]" = []
    characteristics: "list[Node]" = []
    rules: "list[Node]" = []

    @property
    def title(self) -> str:
        return label(self.name or "")

    @property
    def kind(self) -> str:
        """What a profile describes. Its attribute has had three names."""
        return label(self.type_name or self.profile_type_name or self.type or "")

    def walk(self) -> "Iterator[Node]":
        yield self
        for child in self.selections:
            yield from child.walk()


class _Builder:
    """A target for the XML parser, which builds what the JSON would be and stops at the limits."""

    def __init__(self) -> None:
        self.open: list[tuple[str, dict[str, Any], list[Any], list[str]]] = [("", {}, [], [])]
        self.count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, self.count = tag.rpartition("}")[2], self.count + 1
        if self.count == 1 and tag != "roster":
            what = "BattleScribe game data" if tag in ("catalogue", "gameSystem") else f"XML of <{label(tag, 30)}>"
            raise Refusal(f"It is {what}, not a roster.")
        if len(self.open) > DEEPEST:
            raise Refusal(TOO_DEEP)
        if self.count > MOST_ELEMENTS:
            raise Refusal(TOO_MANY)
        self.open.append((tag, attributes, [], []))

    def data(self, text: str) -> None:
        self.open[-1][3].append(text)

    def end(self, name: str) -> None:
        tag, node, children, texts = self.open.pop()
        _, parent, siblings, _ = self.open[-1]
        if tag in _LISTS:
            parent[tag] = children
        elif tag == "description":
            parent[tag] = "".join(texts)
        else:
            siblings.append(node | {"$text": "".join(texts).strip()})

    def close(self) -> object:
        return self.open[0][2][0]


def tree_of(xml: bytes) -> object:
    parser = XMLParser(target=_Builder())
    try:
        parser.feed(xml.lstrip())
        return parser.close()
    except DefusedXmlException:
        raise Refusal("It declares XML entities, which no roster needs and which are not read.") from None
    except (ParseError, ValueError, LookupError) as error:
        raise Refusal(f"It is not valid XML: {label(error)}.") from None
