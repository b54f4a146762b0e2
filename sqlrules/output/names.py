"""What a reader sees of an item: its label, unless another item's reads the same."""

from collections import Counter
from collections.abc import Mapping


def distinct_names(labels: Mapping[str, str]) -> dict[str, str]:
    """Return a name for each item: its label, followed by the item if another label differs only in case or spacing.

    >>> distinct_names({"1": "Mug", "2": "mug ", "3": "Jug", "jug": "jug", "5": "Cup"})
    {'1': 'Mug (1)', '2': 'mug (2)', '3': 'Jug (3)', 'jug': 'jug', '5': 'Cup'}
    """
    uses = Counter(map(_as_read, labels.values()))
    return {
        item: f"{label.strip()} ({item})" if uses[_as_read(label)] > 1 and label != item else label
        for item, label in labels.items()
    }


def _as_read(label: str) -> str:
    return " ".join(label.casefold().split())
