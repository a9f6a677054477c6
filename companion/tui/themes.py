"""What each role looks like in each theme."""

from functools import cache

from rich.style import Style

# Weight and decoration are the same in every theme, and carry the meaning under NO_COLOR.
_FORMS = {
    "title": "bold", "key": "bold", "now": "bold", "bad": "", "error": "bold", "selected": "bold",
    "die": "reverse bold", "cursor": "reverse", "struck": "strike", "heading": "bold", "focus": "bold",
}  # fmt: skip
_ROLES = ("", "dim", "border", "focus", "key", "heading", "good", "bad", "error", "now", "bar", "selected", "band")
THEMES = {
    "dark": (
        "#dcd9d2 on #15161a", "#9a9aa4", "#4c4f5a", "#d9a441", "#e6b450", "#8fb8de", "#8fce8f", "#f0907f",
        "#ff8a7a", "#f2c14e", "#6f9fd0", "on #2e3340", "on #22242b",
    ),
    "light": (
        "#23211d on #faf7f0", "#66635c", "#b5b0a3", "#8a5a00", "#8a4b00", "#1d4f82", "#1c6b2a", "#b0301c",
        "#b01c0c", "#8a4b00", "#3f74a8", "on #e6dcc3", "on #ece7da",
    ),
    "high-contrast": (
        "#ffffff on #000000", "#e0e0e0", "#ffffff", "#ffff00", "#ffff00", "#00ffff", "#00ff66", "#ff9d9d",
        "#ff9d9d", "#ffff00", "#00ffff", "on #0000a8", "on #000000",
    ),
}  # fmt: skip


@cache
def style(theme: str, roles: str) -> Style:
    colours = dict(zip(_ROLES, THEMES.get(theme, THEMES["dark"]), strict=True))
    parts = [colours[""], *(f"{colours.get(role, '')} {_FORMS.get(role, '')}" for role in roles.split())]
    return Style.combine(Style.parse(part) for part in parts if part.strip())
