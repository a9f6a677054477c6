"""The actions that reminders offer."""

from msgspec.structs import replace

from companion.core.state import Figure, Id, Todo


def offer(name: str, verb: str, gang: Id, who: Figure | None = None, /, **given: str) -> Todo:
    """An action that is due, with the answers that it starts from. The app remarks on it if its phase passes."""
    return Todo(name=name, gang=gang, verb=verb, subject=who.id if who else "", given=given)


def chance(name: str, verb: str, gang: Id, who: Figure | None = None) -> Todo:
    """An action that only the table can call for, so none is missed if its phase passes without it."""
    return replace(offer(name, verb, gang, who), kind="offered")
