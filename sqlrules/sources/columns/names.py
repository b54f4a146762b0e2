"""Which columns could play a role in a sales table, going by their names alone.

Each role has some patterns, from the surest to the weakest. A pattern must match a whole name, so "Order Date" is a
time while "Ship Date" is none.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from sqlrules.sources.columns.vocabulary import VOCABULARY

# In a pattern, <kind> stands for any word of that kind in the vocabulary, and <one|other> for a word of either kind.
_PATTERNS = {
    "basket": [
        "<basket>|<channel>?<id><basket|sale><id>?|<channel>?<basket|sale><id>",
        "<id|user>?<perhaps a basket><id>?",
        "<id>|<sale>|<bare name>",
    ],
    "item code": ["<id><item>|<item>+<id>", "<item>*<item code><id>?"],
    "item name": [
        "<name|line>?<item><name>?|<basket><item><name>",
        "<line>?<description>|<item code><name>",
        "<line>?<name>",
    ],
    "quantity": ["<item|basket|sale|line>?<quantity><item>?", "<item|basket|sale|line>?<perhaps a quantity><item>?"],
    "customer": [
        "<customer|user><unique><id>",
        "<id><customer|user>|<customer|user>+<id>",
        "<customer>",
        "<customer|user>?<contact>",
        "<name>?<customer><name>?",
    ],
    "time": [
        "<basket|sale>+<date>+|<date>+<basket|sale><sold>?|<basket>?<sold><date>*|<date>+<sold>",
        "<store>?<date>+",
    ],
    "store": ["<id|name>?<store><id|name>?"],
    "money": ["<line>?<net><takings>", "<item|line|money of>?<money>+<item|line|money of>?", "<basket|sale><money>"],
}
_ENDINGS = ("", "s", "n", "es", "en", "u")  # A word may have a plural or linking ending.
_MOST_WORDS = 5


def candidates(role: str, names: Iterable[str]) -> list[list[str]]:
    """Return the names that suggest a role, in groups from the surest to the weakest. No group is empty.

    >>> candidates("basket", ["Row ID", "Order ID", "Order Date", "ID", "Belegnummer"])
    [['Order ID', 'Belegnummer'], ['ID']]
    """
    rest, groups = list(names), []
    for pattern in _PATTERNS[role]:
        if group := [name for name in rest if _matches(pattern, name)]:
            groups.append(group)
            rest = [name for name in rest if name not in group]
    return groups


def ranked(role: str, names: Iterable[str]) -> list[str]:
    """Return the names that suggest a role, the surest first."""
    return [name for group in candidates(role, names) for name in group]


def is_sure(role: str, name: str) -> bool:
    """Return whether a name matches the surest pattern of a role."""
    return _matches(_PATTERNS[role][0], name)


def squeezed(name: str) -> str:
    """Return a name as the vocabulary spells words: in lower case, without accents, spaces or punctuation.

    >>> squeezed("Order #"), squeezed("Quantité"), squeezed("Price (EUR)")
    ('orderno', 'quantite', 'price')
    """
    without_unit = re.sub(r"\(.*\)", "", name).replace("#", "no")
    return "".join(letter for letter in unicodedata.normalize("NFKD", without_unit.lower()) if letter.isalnum())


def _matches(pattern: str, name: str) -> bool:
    return any(_compiled(pattern).fullmatch(reading) for reading in _readings(name))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern to match readings. One that spelt out every word would take far longer to compile."""
    return re.compile(re.sub("<(.*?)>", r"(?:<(?:\1)>)", pattern))


@lru_cache(maxsize=4096)
def _readings(name: str) -> set[str]:
    """Return each way to read a whole name as words of the vocabulary, as their kinds. Fillers are passed over.

    >>> _readings("Date of order"), _readings("Shipped")
    ({'<date><basket>'}, set())
    """
    text, kinds_of = squeezed(name), _kinds_of_words()
    found, partial = set(), {("", 0)}  # A partial reading has the kinds so far, and the letters that they use up.
    for _ in range(_MOST_WORDS):
        partial = {
            (reading if kind == "filler" else f"{reading}<{kind}>", end + len(ending))
            for reading, start in partial
            for end in range(start + 1, len(text) + 1)
            for kind in kinds_of.get(text[start:end], ())
            for ending in (("",) if kind == "filler" else _ENDINGS)
            if text.startswith(ending, end)
        }
        found |= {reading for reading, used in partial if used == len(text)}
    return found


@cache
def _kinds_of_words() -> dict[str, set[str]]:
    kinds_of = defaultdict(set)
    for language in VOCABULARY.values():
        for kind, words in language.items():
            for word in words.split():
                kinds_of[word].add(kind)
    return kinds_of
