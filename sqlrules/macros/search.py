"""The steps of Apriori. They are those of itemsets/apriori/, with a recursion where that has a loop."""

from dataclasses import dataclass

from sqlrules.db.render import Sql, SqlFile, snippet
from sqlrules.itemsets.apriori import dense, sparse
from sqlrules.itemsets.apriori.candidates import SQL as LEVELS
from sqlrules.macros.baskets import BasketSteps
from sqlrules.macros.plan import ITEMSET_LIMITS, add_plan, add_rows_if
from sqlrules.macros.steps import Steps, value_of
from sqlrules.transactions import statistics

SQL = SqlFile("macros/search")

_GIANT_ITEMS, _MOST_GIANTS = 500, 62
_BITMAP_BITS = 8192
# These sizes go to `looks_large`. Dense levels inherit the planner's estimates for sparse ones, and must exceed them.
_LARGE, _LARGER = 5_000, 100_000


def add_itemsets(steps: Steps, of: BasketSteps, extent: Sql) -> Sql:
    """Add the steps that find the frequent itemsets. The last has the columns segment_no, key, ids and count."""
    giants = steps.table(sparse.SQL, "giants", baskets=of.baskets, items=of.items, long=_GIANT_ITEMS, most=_MOST_GIANTS)
    level_1 = steps.table(
        LEVELS,
        "level_1",
        baskets=of.baskets,
        items=of.items,
        total=statistics.total(weighted=False),
        giants=sparse.SQL.expression("giant_bits", giants=giants),
    )
    recursions = _Recursions(steps, of, level_1, extent)
    sparse_levels = recursions.add_sparse(giants)
    dense_levels = recursions.add_dense(steps.table(SQL, "last_sparse_level", sparse_levels=sparse_levels))
    levels = steps.table(SQL, "all_levels", sparse_levels=sparse_levels, dense_levels=dense_levels)
    all_distinct = statistics.SQL.expression("all_distinct", table=levels, value=snippet("key"))
    return steps.table(SQL, "itemsets", levels=levels, all_distinct=all_distinct)


@dataclass(frozen=True)
class _Recursions:
    """The two recursions over Apriori's levels: the first counts inside baskets, and the second on bitmaps."""

    steps: Steps
    of: BasketSteps
    level_1: Sql
    extent: Sql

    def add_sparse(self, giants: Sql) -> Sql:
        ordinary = self.steps.view(sparse.SQL, "without_giants", baskets=self.of.baskets, giants=giants)
        first_members = self.steps.view(sparse.SQL, "first_members", baskets=ordinary)

        each_round, state, columns = Steps(), snippet("sparse_state"), snippet("members, weight")
        level = each_round.table(SQL, "level", state=state, counted_on=columns, is_level=snippet("NOT handed_over"))
        plan = add_plan(each_round, level, self.of.options, self.extent, may_be_sparse=True)

        def if_sparse(name: str, rows: Sql, condition: str) -> Sql:
            return add_rows_if(each_round, name, rows, f"method = 'sparse' AND {condition}", plan)

        def joined(name: str, members: Sql) -> Sql:
            rows = _add_looks_large(each_round, f"{name}_to_join", members, _LARGE)
            return each_round.view(sparse.SQL, "joined_in_baskets", named=f"{name}_joined", members=rows)

        before = each_round.view(SQL, "counted_on", state=state, columns=columns)
        pruned = each_round.view(
            sparse.SQL,
            "pruned_members",
            joined=joined("earlier", if_sparse("earlier_members", before, "size > 1")),
            level=if_sparse("later_level", level, "size > 1"),
        )
        first = if_sparse("starting_members", before, "size = 1")
        members = each_round.table(SQL, "current", named="members", first=first, later=pruned)
        counted = each_round.table(
            sparse.SQL,
            "counted_in_baskets",
            joined=joined("members", members),
            level=level,
            in_chunk=True,
            total=statistics.total(weighted=True),
            giants_weight=value_of("count(*)", giants),
        )
        number = sparse.SQL.expression("number_in_order", before=0)
        count = sparse.SQL.expression("count_with_giants", weight=1)
        next_level = _add_next_level(each_round, level, plan, counted, number, count)
        return self.steps.table(
            SQL,
            "sparse_levels",
            level_1=self.level_1,
            first_members=first_members,
            round=each_round.chain,
            level=level,
            plan=plan,
            next_level=next_level,
            members=members,
        )

    def add_dense(self, first_level: Sql) -> Sql:
        item_bitmaps = self._add_item_bitmaps(first_level)
        first_bitmaps = self.steps.view(
            SQL, "first_bitmaps", level=first_level, items=self.of.items, item_bitmaps=item_bitmaps
        )

        each_round, state, columns = Steps(), snippet("dense_state"), snippet("block, weight, bits")
        found = each_round.table(SQL, "level", state=state, counted_on=columns, is_level=snippet("ids IS NOT NULL"))
        plan = add_plan(each_round, found, self.of.options, self.extent, may_be_sparse=False)
        level = add_rows_if(each_round, "dense_level", found, "method = 'dense'", plan)

        before = each_round.view(SQL, "counted_on", state=state, columns=[snippet("number"), columns])
        first = add_rows_if(each_round, "starting_bitmaps", before, "bool_or(handed_over)", found)
        found_here = each_round.view(SQL, "found_on_bitmaps", level=level)
        later = each_round.view(dense.SQL, "level_bitmaps", level=found_here, bitmaps=before, item_bitmaps=item_bitmaps)
        bitmaps = each_round.table(SQL, "current", named="bitmaps", first=first, later=later)
        joined = each_round.view(
            dense.SQL,
            "joined_candidates",
            level=level,
            fanned_out=_add_looks_large(each_round, "level_to_join", level, _LARGER),
            dictionary=self.of.dictionary,
            in_chunk=True,
        )
        pruned = each_round.table(
            dense.SQL, "pruned_candidates", joined=joined, level=level, size=value_of("size", plan)
        )
        counted = each_round.table(
            dense.SQL,
            "counted_on_bitmaps",
            pruned=_add_looks_large(each_round, "candidates_to_count", pruned, _LARGER),
            level=level,
            bitmaps=bitmaps,
            item_bitmaps=item_bitmaps,
            in_chunk=True,
        )
        number = dense.SQL.expression("number_by_key")
        next_level = _add_next_level(each_round, found, plan, counted, number, snippet("counted.count"))
        return self.steps.view(
            SQL,
            "dense_levels",
            first_level=first_level,
            first_bitmaps=first_bitmaps,
            round=each_round.chain,
            next_level=next_level,
            bitmaps=bitmaps,
        )

    def _add_item_bitmaps(self, first_level: Sql) -> Sql:
        steps = self.steps
        needed = add_rows_if(steps, "baskets_for_bitmaps", self.of.baskets, "count(*) > 0", first_level)
        merged = steps.table(dense.SQL, "merged_baskets", baskets=needed)
        baskets = steps.table(SQL, "dense_baskets", baskets=needed, merged=merged)
        blocks = steps.table(SQL, "block_width", baskets=baskets, thresholds=self.of.thresholds, most=_BITMAP_BITS)
        width = value_of("width", blocks)
        uncut = steps.view(
            dense.SQL,
            "item_bitmaps",
            named="uncut_bitmaps",
            baskets=baskets,
            items=self.of.items,
            level_1=self.level_1,
            shares=dense.SQL.expression("powers_of_two"),
            width=width,
            bits=_BITMAP_BITS,
        )
        return steps.table(SQL, "item_bitmaps", bitmaps=uncut, width=width)


def _add_next_level(each_round: Steps, level: Sql, plan: Sql, counted: Sql, number: Sql, count: Sql) -> Sql:
    frequent = each_round.view(
        LEVELS, "next_level", counted=counted, level=level, number=number, count=count, allowed=True
    )
    return ITEMSET_LIMITS.add_checked(each_round, frequent, plan)


def _add_looks_large(steps: Steps, name: str, rows: Sql, n: int) -> Sql:
    """Add a step that passes `rows` on, but makes DuckDB's planner expect far more of them.

    It replaces `planning.fan_out`, whose join would leave a recursion a single thread.
    """
    return steps.view(SQL, "looks_large", named=name, rows=rows, n=n)
