"""What textbooks and programs call π, A and B."""

import re
import unicodedata

from hmmstudio.document.paste.grid import Table
from hmmstudio.document.paste.latex import strip_markup

NAME_LENGTH = 80
SYMBOLS: dict[Table, str] = {"start": "π", "transition": "A", "emission": "B"}
_NOUN = r"(?:[ _]?(?:mat(?:rix)?|prob(?:a|s|ability|abilities)?|p|dist(?:ribution)?|vec(?:tor)?|table))"


def _names(letters: str, english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?:(?<![A-Za-z0-9_\\])(?:{letters})"
        rf"|(?<![A-Za-z])(?i:(?:{english}){_NOUN}*)"
        rf"|(?:{chinese})(?:状态|概率|分布|矩阵|向量|的)*)"
        r"(?:_?\d|_?\{\d\}|\^\{?\(\d\)\}?|_)?(?: is| are|为|是|如下)?$"
    )


_NAMES: dict[Table, re.Pattern[str]] = {
    "transition": _names("[AaP]", "trans|transitions?", "转移|转换"),
    # On their own, “observations” and 观测 are the sequence.
    "emission": _names(
        "[Bb]",
        f"emis|emit|emissions?|(?:obs|observation|output){_NOUN}",
        "发射|混淆|(?:观测|观察|输出)(?:状态)?(?:概率|矩阵)",
    ),
    "start": _names(
        r"[πΠ](?:\^\{?T\}?)?",
        "pi|(?<!_)priors?|(?:start(?:ing)?|init(?:ial)?)(?:[ _]?state(?=[ _]?[dpv]))?",
        "初始|起始",
    ),
}


def table_named(lead: str) -> Table | None:
    """The table that the last words of `lead` name."""
    name = unicodedata.normalize("NFKC", strip_markup(lead[-NAME_LENGTH:])).rstrip(" \t\n*$`'\"")
    return next((table for table, pattern in _NAMES.items() if pattern.search(name)), None)
