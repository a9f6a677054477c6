"""Reading a player's file, within the limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from companion.core.errors import Refusal
from companion.core.names import printable

MEGABYTE = 1_000_000
LARGEST = 20 * MEGABYTE
DEEPEST = 100
MOST_ELEMENTS = 200_000
TOO_MANY = f"It has more than {MOST_ELEMENTS:,} elements or rows, which is the limit."
TOO_DEEP = f"It is nested more than {DEEPEST} levels deep, which is the limit."


@contextmanager
def about(place: object) -> Iterator[None]:
    """Start any refusal with the file, or the place in it, that it is about."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{printable(place.name if isinstance(place, Path) else str(place))}: {refusal}") from None


def too_large(largest: int = LARGEST) -> Refusal:
    return Refusal(f"It is larger than {largest // MEGABYTE} MB unpacked, which is the limit.")


def read_bytes(path: Path, largest: int = LARGEST) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise Refusal("It is a folder." if path.is_dir() else "It is not an ordinary file.")
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise Refusal(f"It cannot be read: {error.strerror or error}.") from None
    if len(data) > largest:
        raise too_large(largest)
    if not data.strip():
        raise Refusal("It is empty.")
    return data


def text_of(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(f"Line {line} is not UTF-8 text. Save the file as UTF-8 (in Excel, as CSV UTF-8).") from None


def check_depth(data: object) -> None:
    level = [data]
    for _ in range(DEEPEST):
        inner = (node.values() if isinstance(node, dict) else node for node in level if isinstance(node, dict | list))
        if not (level := [child for node in inner for child in node if isinstance(child, dict | list)]):
            return
    raise Refusal(TOO_DEEP)
