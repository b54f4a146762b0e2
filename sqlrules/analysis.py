"""The description of an analysis, which the pipeline, the store and the command line read. api.py has one for each."""

from dataclasses import dataclass

from sqlrules.options.mining import AnalysisOptions


@dataclass(frozen=True)
class Analysis:
    """One way to get from baskets to a stored result. Every analysis runs on Spark too, but for some options."""

    command: str
    options: type[AnalysisOptions]
    # The name of its tables' description in store/kinds.py.
    kind: str
    # Its function, as "module:name", so that it is imported only when it runs. It takes a session and a `MiningTask`,
    # and gives the `Contents` of the kind's tables. The pipeline adds the labels and completes the run table.
    function: str
    # The optional columns of its kind that it always has.
    columns: frozenset[str] = frozenset()
