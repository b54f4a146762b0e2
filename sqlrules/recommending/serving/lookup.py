"""Finding the item or segment that a caller's value means, as SQL would by reading its text in the column's type."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Any, Literal

from sqlrules.checks import spellings


@dataclass
class Lookup:
    """A map from each known value to a list of numbers, such as the ids of an item and of its ancestors."""

    compared_as: Literal["text", "caseless", "number"]
    _by_text: dict[str, list[int]] = field(default_factory=dict)
    _by_meaning: dict[object, list[int]] = field(default_factory=dict)

    def add(self, texts: Iterable[str], numbers: list[int]) -> None:
        """Map each spelling of one value to its numbers."""
        for text in texts:
            self._by_text[text] = self._by_meaning[self._meaning(text)] = numbers

    def find(self, argument: str, values: Iterable[Any]) -> list[int]:
        """Return the numbers of all known values, and skip unknown ones. An error names the caller's `argument`."""
        found = []
        for value in values:
            if type(value) in (str, int) and (text := str(value)) in self._by_text:  # Most values take this quick way.
                found += self._by_text[text]
            else:
                for text in spellings(argument, [value])[0]:
                    found += self._by_meaning.get(self._meaning(text), ())
        return found

    def _meaning(self, text: str) -> object:
        """Return what all equal spellings share: the lower-case text, the number, or the text itself."""
        if self.compared_as == "caseless":
            return "".join(letter.lower()[0] for letter in text)  # DuckDB also lowers each letter on its own.
        if self.compared_as == "number":
            with suppress(InvalidOperation):
                return number if (number := Decimal(text)).is_finite() else text
        return text
