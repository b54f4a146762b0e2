"""The arguments that a run does not store: where the data is, where an answer goes, and what a method is asked."""

from typing import Literal, TypeAlias, get_args

from sqlrules import checks
from sqlrules.options.declaration import Group, Option
from sqlrules.options.mining import AMOUNT, MAX_RESULTS
from sqlrules.options.source import Inherited

Ranking: TypeAlias = Literal["lift", "confidence", "leverage", "support", "adjusted_lift", "score"]
OFFER_RANKINGS: tuple[str, ...] = get_args(Ranking)


class Applying(Inherited, total=False):
    """The types of the arguments of every method that applies rules to baskets."""

    max_results: int
    progress: bool | None


class ByGroup(Applying, total=False):
    """The types of the arguments of a method that can count groups of baskets apart."""

    by: str | None


class Recounting(ByGroup, total=False):
    """The types of the arguments of a method that can add revenue too."""

    amount: str | None


class Offering(Applying, total=False):
    """The types of the arguments of a method that makes offers to many baskets."""

    rank_by: Ranking | None
    fill: bool
    only: object


_PROGRESS = Option(
    checks.flag, Group.RUNNING, "Show progress on standard error. By default, at a terminal and in a notebook."
)

OF_FUNCTIONS = {
    "database": Option(
        checks.anything,
        Group.COLUMNS,
        "The path of a DuckDB file, ':memory:', or an open DuckDB connection. A path is closed again before the call "
        "returns.",
    ),
    "source": Option(
        checks.anything,
        Group.COLUMNS,
        "The sales: a table, a view or a SELECT; a CSV, JSON, Parquet or Excel file, or a pattern of such; a pandas, "
        "Polars, Arrow or Spark frame; a cursor; or a list of baskets.",
    ),
    "into": Option(
        checks.text,
        Group.OUTPUT,
        "The name of the result's table. An earlier result of that name is replaced, whole or not at all. A table of "
        "your own never is.",
        metavar="NAME",
    ),
    "progress": _PROGRESS,
}

OF_OFFERS = {
    "cart": Option(checks.items, Group.QUESTION, "The items that the customer has already chosen."),
    "n": Option(checks.whole, Group.QUESTION, "The most items to offer to one cart or basket."),
    "rank_by": Option(
        checks.OneOf(*OFFER_RANKINGS),
        Group.QUESTION,
        "What makes an offer the best. By default the sum of its rules' scores, if they have one, or else its best "
        "rule's confidence.",
    ),
    "fill": Option(checks.flag, Group.QUESTION, "Fill the places that no rule fills with best sellers.", default=False),
    "only": Option(
        checks.items_or_source,
        Group.QUESTION,
        "The items that may be offered, such as those in stock: a list, or a table, query or file of one column.",
    ),
}
SEGMENT_OF_CART = Option(
    checks.anything, Group.QUESTION, "The value of the segment whose rules to use. By default, each is ranked apart."
)

OF_METHODS = {
    "source": Option(
        checks.anything,
        Group.COLUMNS,
        "The baskets, as any source that `mine` reads but Spark. By default, what was mined. Each option that reads "
        "a source is inherited from the run: pass it to override that, or None to take it away. Another source does "
        "not inherit `where`.",
    ),
    "by": Option(
        checks.text,
        Group.QUESTION,
        "A column or SQL expression, such as the store. The baskets of each of its values are counted apart.",
        metavar="SQL",
    ),
    "amount": AMOUNT,
    "into": Option(checks.text, Group.OUTPUT, "Write the rows to this table, and return none.", metavar="TABLE"),
    "max_results": Option(
        checks.whole, Group.OUTPUT, "The most rows to return. It does not bound `into`.", default=MAX_RESULTS
    ),
    "progress": _PROGRESS,
    "part": Option(
        checks.text,
        Group.OUTPUT,
        "Which of the result's tables to give. By default, what was mined. Rules also have 'measures' (with further "
        "measures), 'items' (a row for each item of each rule) and 'itemsets'.",
        metavar="PART",
    ),
}
