"""Which columns could play a role in a sales table, going by their names alone.

Each role has some patterns, from the surest to the weakest. A pattern must match a whole name, so "Order Date" is a
time while "Ship Date" is none.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from sqlrules.sources.columns.vocabulary import VOCABULARY

# In a pattern, <kind> stands for any word of that kind in the vocabulary.
_PATTERNS = {
    "basket": ["<id>?<basket><id>?", "<id>?<perhaps a basket><id>?", "<id>|name"],
    "item code": ["<id><item>|<item>+<id>", "<item>*<item code><id>?"],
    "item name": ["<name>?<item><name>?", "description|<item code><name>", "<name>"],
    "quantity": ["(<item>|<basket>)?<quantity><item>?", "(<item>|<basket>)?<perhaps a quantity><item>?"],
    "customer": ["<id><customer>|<customer>+<id>", "<customer>", "<customer>?<contact>", "<name>?<customer><name>?"],
    "time": ["<basket><date>+|<date>+<basket>|<basket>?<sold><date>*|<date>+<sold>", "<date>+"],
    "money": [
        "net(sales|amount|revenue|total)",
        "(<item>|unit|gross|sales?)?<money>+(<item>|unit)?",
        "<basket><money>",
    ],
}


def candidates(role: str, names: Iterable[str]) -> list[list[str]]:
    """Return the names that suggest a role, in groups from the surest to the weakest. No group is empty.

    >>> candidates("basket", ["Row ID", "Order ID", "Order Date", "ID", "Belegnummer"])
    [['Order ID', 'Belegnummer'], ['ID']]
    """
    rest, groups = list(names), []
    for pattern in _compiled(role):
        if group := [name for name in rest if pattern.fullmatch(squeezed(name))]:
            groups.append(group)
            rest = [name for name in rest if name not in group]
    return groups


def ranked(role: str, names: Iterable[str]) -> list[str]:
    """Return the names that suggest a role, the surest first."""
    return [name for group in candidates(role, names) for name in group]


def is_sure(role: str, name: str) -> bool:
    """Return whether a name matches the surest pattern of a role."""
    return bool(_compiled(role)[0].fullmatch(squeezed(name)))


def squeezed(name: str) -> str:
    """Return a name as the vocabulary spells words: in lower case, without accents, spaces or punctuation.

    >>> squeezed("Order #"), squeezed("Quantité"), squeezed("Price (EUR)")
    ('orderno', 'quantite', 'price')
    """
    without_unit = re.sub(r"\(.*\)", "", name).replace("#", "no")
    return "".join(letter for letter in unicodedata.normalize("NFKD", without_unit.lower()) if letter.isalnum())


@cache
def _compiled(role: str) -> list[re.Pattern[str]]:
    """Compile a role's patterns. A word may have a plural or linking ending, and fillers may stand around it."""
    filler = f"(?:{_words('filler')})?"

    def any_word(kind: re.Match[str]) -> str:
        return f"(?:(?:{_words(kind[1])})(?:e?[sn]|u)?{filler})"

    return [re.compile(f"{filler}(?:{re.sub('<(.*?)>', any_word, pattern)})") for pattern in _PATTERNS[role]]


def _words(kind: str) -> str:
    return "|".join(word for language in VOCABULARY.values() for word in language.get(kind, "").split())
