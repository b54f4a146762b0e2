"""What the pipeline hands to the function of an analysis."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlrules.itemsets.search import FindItemsets
from sqlrules.options.mining import AnalysisOptions
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.interface import Transactions

OptionsOfAnalysis = TypeVar("OptionsOfAnalysis", bound=AnalysisOptions, covariant=True)


@dataclass(frozen=True)
class MiningTask(Generic[OptionsOfAnalysis]):
    """The baskets of one run, in DuckDB or on a cluster, and what is asked of them."""

    options: OptionsOfAnalysis
    transactions: Transactions
    constraints: ItemConstraints  # The items that the options list, as the source has them.
    find_itemsets: FindItemsets
