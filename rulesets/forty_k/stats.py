"""The characteristics of models and weapons."""

from companion.core.values import Stat

# A datasheet prints a star for a value that a damage row or an ability gives.
_STAR = r"\*"


class _Worded(Stat, frozen=True):
    def read(self, text: str) -> str:
        """`melee`, `USER` and `X2` are printed as a datasheet has them."""
        value = Stat.read(self, text)
        return {"melee": "Melee", "user": "User"}.get(value.casefold(), value.replace("X", "x"))


class _Penetration(Stat, frozen=True):
    def read(self, text: str) -> str:
        """Players say "AP 3" for -3. No weapon helps the save, so a value with no sign is negative."""
        value = Stat.read(self, text)
        return f"-{value}" if value.isdigit() and int(value) else value


MODEL = (
    Stat("M", "inches", title="Move", words=_STAR),
    Stat("WS", "target", 2, 7, "Weapon Skill", _STAR, brief=False),
    Stat("BS", "target", 2, 7, "Ballistic Skill", _STAR, brief=False),
    Stat("S", low=1, title="Strength", words=_STAR, brief=False),
    Stat("T", low=1, title="Toughness", words=_STAR),
    Stat("W", low=1, title="Wounds", words=_STAR),
    Stat("A", low=1, title="Attacks", words=_STAR, brief=False),
    Stat("Ld", low=1, title="Leadership", words=_STAR),
    Stat("Sv", "target", 2, 7, "Save", r"\*|(\d\+|-)/(\d\+|-)"),
    Stat("Inv", "target", 2, 6, "Invulnerable save", _STAR),
)
WEAPON = (
    _Worded("Range", "inches", words=r"\*|Melee"),
    Stat("Type", "text"),
    _Worded("S", low=1, title="Strength", words=r"\*|User|[x×]\d|[+-](\d{1,2}|\d?D[36])"),
    _Penetration("AP", low=None, title="Armour Penetration", words=_STAR),
    Stat("D", title="Damage", words=_STAR),
)
TYPED_AP: Stat = _Penetration("weapon-AP", low=None)
