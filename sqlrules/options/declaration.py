"""How an option is declared, and how a call's arguments are checked against the declarations."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import Enum, Flag, auto
from typing import Any, Self

from sqlrules import checks
from sqlrules.errors import SqlRulesError

AUTO = "auto"


class Group(Enum):
    """The headings of `--help`, with the commonest options first."""

    COLUMNS = "Columns and rows"
    THRESHOLDS = "Thresholds"
    QUESTION = "What to ask"
    CHANCE = "Chance"
    OUTPUT = "Output"
    BASKETS = "More about the baskets"
    SHAPES = "Sources that are not one item a row"
    FILES = "Files"
    RUNNING = "Running"


class SourceKind(Flag):
    """The kinds of source, as far as they differ in the options that they can honour."""

    TABLE = auto()  # This stands for views, queries, frames and iterables too.
    TEXT = auto()
    WORKBOOK = auto()
    JSON = auto()
    PARQUET = auto()
    SPARK = auto()
    LOCAL = TABLE | TEXT | WORKBOOK | JSON | PARQUET
    ANY = LOCAL | SPARK


FILE_NAMES = {
    SourceKind.TEXT: "a text file",
    SourceKind.WORKBOOK: "a workbook",
    SourceKind.JSON: "a JSON file",
    SourceKind.PARQUET: "a Parquet file",
}


class Role(Enum):
    """What the reading of the source does with an analysis's option."""

    ITEM_COLUMN = auto()  # It names a column that describes the item, which the lines carry along.
    LINE_VALUE = auto()  # It is SQL on a row, whose value the lines carry along.
    ITEM_LIST = auto()  # It lists items, which are looked up among those of the source.


@dataclass(frozen=True)
class Option:
    """One argument of the public calls. In `help`, another argument's name stands in backticks."""

    check: checks.Check
    group: Group
    help: str
    default: Any = None
    metavar: str | None = None  # What `--help` calls the value, if the check does not tell.
    applies_to: SourceKind = SourceKind.LOCAL  # Spark refuses an option until it has been built there.
    on_spark: str = ""  # What to do instead, if Spark refuses it.
    harmless: tuple[Any, ...] = ()  # The values that any source honours, besides the default.
    role: Role | None = None
    # If this is true, the option's column is looked for unless the call names one, or passes None for none.
    is_automatic: bool = False

    def field(self) -> Any:
        """Make the field of a class of options that holds this one's checked value."""
        return field(default=self.default, metadata={"option": self})


@dataclass(frozen=True, kw_only=True)
class CheckedOptions:
    """The base of each class of options. Its fields come from `Option.field`."""

    @classmethod
    def declared(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls) if each.metadata}

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> Self:
        """Check and take those of some arguments that are options of this class. None stands for the default."""
        given = {name: option for name, option in cls.declared().items() if arguments.get(name) is not None}
        return cls(**{name: option.check(name, arguments[name]) for name, option in given.items()})

    def with_role(self, role: Role) -> dict[str, Any]:
        """Give the value of each option that has a role."""
        return {name: getattr(self, name) for name, option in self.declared().items() if option.role is role}

    def changed(self, *names: str) -> list[str]:
        """Give those of some names that are options of this class and differ from their default."""
        declared = self.declared()
        return [name for name in names if name in declared and getattr(self, name) != declared[name].default]

    def check_fit_for(self, kind: SourceKind) -> None:
        """Refuse any option that a kind of source cannot honour, so that none is ever ignored."""
        for name, option in self.declared().items():
            value = getattr(self, name)
            if kind in option.applies_to or value in (option.default, *option.harmless):
                continue
            if kind is SourceKind.SPARK:
                raise SqlRulesError(f"{name}={value!r} does not work on a Spark DataFrame. {option.on_spark}".strip())
            if kind is SourceKind.TABLE:
                raise SqlRulesError(f"{name} says how to read a file, and the source is none. Leave it out.")
            raise SqlRulesError(f"{name} does not apply to {FILE_NAMES[kind]}. Leave it out.")
