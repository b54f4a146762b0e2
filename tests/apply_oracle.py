"""What applying rules promises, by brute force on rows that are dicts. It shares no code with the product."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from math import sqrt

import oracle


@dataclass
class Basket:
    segment: object
    group: object
    key: object
    weight: int
    lines: list  # each line's items, and its amount

    @property
    def items(self):
        return set().union(*(items for items, _ in self.lines))

    def holds(self, side):
        return set(side) <= self.items

    def amount(self, side):
        return self.weight * sum(amount or 0 for items, amount in self.lines if items & set(side))


def baskets(rows, options, by=None):
    whole = defaultdict(list)
    for row in rows:
        if row["basket"] is not None:
            whole[row.get(options.get("segment")), row["basket"]].append(row)
    found = []
    for (segment, key), lines in whole.items():
        weight = lines[0].get(options.get("weight"), 1)
        groups = defaultdict(list)
        for row in lines:
            groups[row.get(by)].append(row)
        for group, own in groups.items():
            if weight and len({row["item"] for row in own} - {None}) <= options.get("max_basket_size", 99):
                priced = [(oracle.Segment._nodes(row, options.get("levels", ())), row.get("price")) for row in own]
                found.append(Basket(segment, group, key, weight, priced))
    return found


def _segment(rule):
    return {"segment": rule["segment"]} if "segment" in rule else {}


def recommend(rules, totals, cart, n, rank_by, only=None):
    """For the rules of one segment. `totals` is each segment's N."""

    def rank(rule):
        leverage = rule["count"] * totals[rule.get("segment")] - rule["antecedent_count"] * rule["consequent_count"]
        first = {**rule, "leverage": leverage}[rank_by]
        size = len(rule["antecedent"] + rule["consequent"])
        return -first, -rule["lift"], -rule["confidence"], -rule["count"], size, rule["rule_id"]

    offers = {}
    for rule in sorted((rule for rule in rules if set(rule["antecedent"]) <= cart), key=rank):
        for item in rule["consequent"]:
            if item not in cart and (only is None or item in only):
                best = {name: rule[name] for name in ("confidence", "lift", "rule_id")}
                offer = offers.setdefault(item, {**_segment(rule), "item": item, **best})
                if "score" in rule:
                    offer["score"] = offer.get("score", 0) + rule["score"]
    in_order = sorted(offers.values(), key=lambda offer: -offer["score"] if rank_by == "score" else 0)
    return [{**offer, "rank": place} for place, offer in enumerate(in_order[:n], start=1)]


def hide_one_item(rows, options):
    """The hidden item of each (segment, basket) that has two or more, and the rows that are left of those baskets."""
    kept = {(basket.segment, basket.key) for basket in baskets(rows, options)}
    items = defaultdict(set)
    for row in rows:
        items[row.get(options.get("segment")), row["basket"]].add(row["item"])
    hidden = {
        key: min(items[key] - {None}, key=lambda item: hashlib.md5(f"{key[1]}/{item}".encode()).digest())
        for key in kept
        if len(items[key] - {None}) > 1
    }
    keys = [(row.get(options.get("segment")), row["basket"]) for row in rows]
    return hidden, [row for row, key in zip(rows, keys, strict=True) if key in hidden and row["item"] != hidden[key]]


def backtest(trials, catalogue):
    """From a (weight, hidden item, offered items) for each basket."""
    total = sum(weight for weight, _, _ in trials)
    hits = [(weight, offered.index(item) + 1) for weight, item, offered in trials if item in offered]
    rate, size, z = sum(weight for weight, _ in hits) / total, total**2 / sum(each[0] ** 2 for each in trials), 1.959964
    middle, reach = 2 * size * rate + z * z, z * sqrt(z * z + 4 * size * rate * (1 - rate))
    return {
        "baskets": total,
        "hit_rate": rate,
        "hit_rate_low": (middle - reach) / (2 * (size + z * z)),
        "hit_rate_high": (middle + reach) / (2 * (size + z * z)),
        "mrr": sum(weight / rank for weight, rank in hits) / total,
        "coverage": len({item for _, _, offered in trials for item in offered} & catalogue) / max(1, len(catalogue)),
    }


def of_segment(rules, segment):
    return [rule for rule in rules if rule.get("segment") == segment]


def recommend_all(rules, totals, baskets, n, rank_by):
    return [
        {"basket": basket.key, **row}
        for basket in baskets
        for row in recommend(of_segment(rules, basket.segment), totals, basket.items, n, rank_by)
    ]


def matches(rules, baskets):
    return [
        {
            **_segment(rule),
            "basket": basket.key,
            "rule_id": rule["rule_id"],
            "complete": basket.holds(rule["consequent"]),
        }
        for basket in baskets
        for rule in of_segment(rules, basket.segment)
        if basket.holds(rule["antecedent"])
    ]


def evaluate(rules, baskets, grouped, priced):
    return [
        _recount(rule, [each for each in baskets if (each.segment, each.group) == (rule.get("segment"), group)], priced)
        | ({"group_value": group} if grouped else {})
        for group in ({basket.group for basket in baskets} if grouped else [None])
        for rule in rules
    ]


def _recount(rule, baskets, priced):
    def ratio(above, below):
        return above / below if below else None

    left, right = rule["antecedent"], rule["consequent"]
    holding = [[basket for basket in baskets if basket.holds(side)] for side in (left + right, left, right, [])]
    both, lefts, rights, total = (sum(basket.weight for basket in some) for some in holding)
    row = {
        **{name: rule[name] for name in ("segment", "rule_id", "antecedent", "consequent") if name in rule},
        "count": both,
        "antecedent_count": lefts,
        "consequent_count": rights,
        "baskets": total,
        "support": ratio(both, total),
        "confidence": ratio(both, lefts),
        "lift": ratio(both * total, lefts * rights),
        "mined_confidence": rule["confidence"],
        "mined_lift": rule["lift"],
    }
    if priced:
        row["antecedent_amount"] = sum(basket.amount(left) for basket in holding[0])
        row["consequent_amount"] = sum(basket.amount(right) for basket in holding[0])
        row["antecedent_total"] = sum(basket.amount(left) for basket in holding[1])
        row["consequent_total"] = sum(basket.amount(right) for basket in holding[2])
        row["missed_amount"] = ratio((lefts - both) * row["consequent_amount"], both)
    return row


def row_key(row):
    return repr([row.get(name) for name in ("segment", "group_value", "basket", "rank", "rule_id")])


def assert_same(table, expected):
    assert sorted(table.to_pylist(), key=row_key) == sorted(expected, key=row_key)
