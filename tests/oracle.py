"""What sqlrules promises, by brute force and in exact fractions. It shares no code with the product."""

import hashlib
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations
from math import comb, inf


def subsets(items, smallest=1, largest=None):
    largest = len(items) if largest is None else largest
    return (frozenset(each) for size in range(smallest, largest + 1) for each in combinations(items, size))


def rule_id(antecedent, consequent):
    def key(items):
        mixed = 0
        for item in items:
            mixed ^= int(hashlib.md5(str(item).encode()).hexdigest()[:16], 16) >> 1
        return mixed

    right = key(consequent)
    return key(antecedent) ^ ((right << 1 | right >> 62) & (2**63 - 1))


def fisher(both, left, right, total):
    tail = sum(comb(right, k) * comb(total - right, left - k) for k in range(both, min(left, right) + 1))
    return Fraction(tail, comb(total, left))


def badness(rule, total, measure):
    """Less is better. Each measure is one division of integers, squared if need be, so that equal values tie."""
    n, a, c = rule["count"], rule["antecedent_count"], rule["consequent_count"]
    d = n * total - a * c

    def ratio(above, below):
        return above / below if below else inf if above else None

    margins = a * c * (total - a) * (total - c)
    value = {
        **rule,
        "leverage": d,
        "conviction": ratio(a * (total - c), total * (a - n)),
        "certainty": ratio(d, a * (total - c)),
        "added_value": d / (a * total),
        "jaccard": n / (a + c - n),
        "cosine": n * n / (a * c),
        "kulczynski": n * (a + c) / (2 * a * c),
        "imbalance": abs(a - c) / (a + c - n),
        "zhang": ratio(d, max(n * (total - a), a * (c - n))),
        "odds_ratio": ratio(n * (total - a - c + n), (a - n) * (c - n)),
        "phi": ratio(d * abs(d), margins),
        "chi_squared": ratio(total * d * d, margins),
    }[measure]
    return (True, 0) if value is None else (False, value if measure in ("imbalance", "p_value") else -value)


class Segment:
    """The baskets of one segment, from rows that are dicts."""

    def __init__(self, rows, options):
        by_basket = defaultdict(list)
        for row in rows:
            by_basket[row["basket"]].append(row)
        self.baskets, self.kin, self.families = [], set(), defaultdict(set)
        for lines in by_basket.values():
            weight = lines[0][options["weight"]] if "weight" in options else 1
            if not weight or len({row["item"] for row in lines} - {None}) > options.get("max_basket_size", 99):
                continue
            basket = set()
            for row in lines:
                nodes = self._nodes(row, options.get("levels", ()))
                basket |= nodes
                self.kin |= set(subsets(nodes, 2, 2))
                for node in nodes:
                    self.families[node] |= {row.get(options.get("across"))} - {None}
            self.baskets.append((frozenset(basket), weight))
        self.total = sum(weight for _, weight in self.baskets)
        self.items = set().union(*(basket for basket, _ in self.baskets))
        self.count = Counter()
        for basket, weight in self.baskets:
            self.count.update(dict.fromkeys(subsets(basket, 0), weight))

    @staticmethod
    def _nodes(row, levels):
        item = str(row["item"]) if levels and row["item"] is not None else row["item"]
        return {item, *(f"{level}={row[level]}" for level in levels if row[level] is not None)} - {None}

    def frequent(self, options):
        support, count = options.get("min_support"), options.get("min_count")
        if support is None and count is None:
            support, count = 0.01, 2
        if count is None and "segment" in options:
            count = 2
        return {
            items: n
            for items, n in self.count.items()
            if items
            and n >= (count or 1)
            and (support == "auto" or n / self.total >= (support or 0))
            and not items & set(options.get("exclude", ()))
            and not any(pair <= items for pair in self.kin)
        }

    def itemsets(self, options):
        frequent = self.frequent(options)
        passes = {
            "all": lambda items, n: True,
            "closed": lambda items, n: not any(items < other and m == n for other, m in frequent.items()),
            "maximal": lambda items, n: not any(items < other for other in frequent),
            "generators": lambda items, n: all(self.count[items - {item}] > n for item in items),
        }[options.get("keep", "all")]
        return [
            {"items": sorted(items), "size": len(items), "count": n, "support": n / self.total}
            for items, n in frequent.items()
            if passes(items, n) and _is_wanted(items, options)
        ]

    def rules(self, options):
        found = [
            rule
            for items in self.frequent(options)
            if _is_wanted(items, options)
            for left in subsets(items, 1, len(items) - 1)
            if (rule := self._rule(left, items - left, options))
        ]

        def rank(rule):
            return (
                badness(rule, self.total, options.get("rank_by", "lift")),
                -rule["count"],
                len(rule["antecedent"] + rule["consequent"]),
                rule["rule_id"],
            )

        return sorted(found, key=rank)[: options.get("top")]

    def _rule(self, left, right, options):
        count, total = self.count, self.total
        both = count[left | right]
        rule = {
            "rule_id": rule_id(left, right),
            "antecedent": sorted(left),
            "consequent": sorted(right),
            "count": both,
            "antecedent_count": count[left],
            "consequent_count": count[right],
            "support": both / total,
            "confidence": both / count[left],
            "lift": both * total / (count[left] * count[right]),
        }
        parts = subsets(left, 1, len(left) - 1) if options.get("non_redundant") else ()
        if (
            rule["confidence"] < options.get("min_confidence", 0.5)
            or rule["lift"] < options.get("min_lift", 0)
            or len(left) > options.get("max_antecedent", 99)
            or len(right) > options.get("max_consequent", 99)
            or not left <= set(options.get("antecedent", left))
            or not right <= set(options.get("consequent", right))
            or any(self.families[one] & self.families[other] for one in left for other in right)
            or any(Fraction(count[part | right], count[part]) >= Fraction(both, count[left]) for part in parts)
        ):
            return None
        if "max_p" in options:
            size, p = len(left | right), fisher(both, count[left], count[right], total)
            shares = 2 ** (size - 1) * comb(len(self.items), size) * (2**size - 2) if options.get("adjust", True) else 1
            shorter = [left - {item} for item in left] if options.get("non_redundant") and len(left) > 1 else []
            gains = [fisher(both, count[left], count[part | right], count[part]) for part in shorter]
            if max([p, *gains]) > Fraction(str(options["max_p"])) / shares:
                return None
            rule |= {"expected_count": count[left] * count[right] / total, "adjusted_lift": rule["lift"]}
            rule["p_value"] = float(p)
        return rule


def _is_wanted(items, options):
    return options.get("min_length", 1) <= len(items) <= options.get("max_length", 99) and items & set(
        options.get("containing", items)
    )


def segments(rows, options):
    grouped = defaultdict(list)
    for row in rows:
        if row["basket"] is not None:
            grouped[row.get(options.get("segment"))].append(row)
    return {value: Segment(rows, options) for value, rows in grouped.items()}


def expected(kind, rows, options):
    """The rows of the `rules` or `itemsets` table."""
    return [
        {"segment": value, **row} if "segment" in options else row
        for value, segment in segments(rows, options).items()
        for row in getattr(segment, kind)(options)
    ]
