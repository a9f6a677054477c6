"""A question that one key answers."""

from collections.abc import Callable

from companion.tui.desk import Desk
from companion.tui.modes.picker import Item, Picker
from companion.tui.text import STEPS, Line, paragraph


class YesOrNo(Picker):
    """`y` and `n` answer at once."""

    def take(self, key: str) -> None:
        if key in STEPS or key == "enter":
            super().take(key)
        elif item := next((item for item in self.items if item.key == key.lower()), None):
            self.pick(item)

    def paste(self, text: str) -> None:
        pass

    def dock(self, width: int, height: int) -> list[Line]:
        hint = paragraph(self.hint, width, "dim") if self.hint else []
        return [*self.above(width), *paragraph(self.ask, width, "title"), *self.rows(width, 4), *hint]


def confirming(desk: Desk, warning: str, yes: str, do: Callable[[], object], no: Item | None = None) -> YesOrNo:
    """No comes first, so that a stray Enter is safe."""
    refusing = (no or Item("No", lambda: None))._replace(key="n")
    prompt = YesOrNo(desk, f"{yes}?", [refusing, Item("Yes", do, key="y")])
    prompt.above = lambda width: paragraph(warning, width, "now")
    return prompt
