"""Text, numbers and words as other tools and people write them."""

import re
from decimal import Decimal
from typing import Any, TypeVar
from unicodedata import normalize

import msgspec

from companion.core.errors import Refusal
from companion.core.names import printable
from companion.core.roster import LONGEST_LABEL, STATUSES
from companion.core.steps import MOST

T = TypeVar("T")
# The words for a game's money or points, unlike Power Levels or weapon slots.
MONEY = "(?:pts?|points|credits|cr|gc)"
STATUS_MEANT: dict[str, Any] = {
    **{status: status for status in STATUSES},
    "alive": "ready",
    "active": "ready",
    "recovery": "out",
    "in recovery": "out",
    "retired": "left",
}


def shaped(data: object, shape: type[T], start: str = "", *, strict: bool = True) -> T:
    """The data in this shape, or a refusal that starts with these words and names the field."""
    try:
        return msgspec.convert(data, shape, strict=strict)
    except msgspec.ValidationError as error:
        raise Refusal(f"{start}{label(error)}.") from None


def label(text: object, longest: int = LONGEST_LABEL) -> str:
    """Another tool's text, on one line that is safe to draw."""
    return " ".join(printable(str(text)[: 4 * longest]).split())[:longest].strip()


def whole(text: object, what: str, low: int = -MOST, high: int = MOST) -> int:
    """A whole number, as tools and spreadsheets write one: 15, "15.0", "15,00", "1.5E+01", "1,200" or "1 200"."""
    bare = " ".join(normalize("NFKC", str(text)[:100]).split()).replace("\u2212", "-")
    if re.fullmatch(r"-?\d(\.\d+)?[eE]\+?0?\d", bare):
        bare = f"{Decimal(bare).normalize():f}"
    found = re.fullmatch(r"([+-]?(?:\d{1,3}(?:[,\s'\u2019]\d{3}){1,3}|\d{1,12}))(?:[.,]0{1,2})?", bare, re.ASCII)
    if not found:
        raise Refusal(f'{what} must be a whole number, not "{label(text, 30)}".')
    if not low <= (number := int(re.sub(r"[^\d-]", "", found[1]))) <= high:
        raise Refusal(f"{what} must be from {low:,} to {high:,}, not {number:,}.")
    return number
