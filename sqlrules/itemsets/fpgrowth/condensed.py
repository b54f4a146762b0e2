"""Finding closed itemsets, maximal itemsets and generators without visiting all frequent itemsets.

Each item's pattern base is searched on its own, so the kernel cannot judge an itemset by the items that are rarer than
its own, nor by the subset that lacks its rarest item. It finds candidates, which one join in condense.sql settles.
"""

from sqlrules.compiled import Ints, Records, kernel, lowest_bit, signed, step, unsigned
from sqlrules.itemsets.fpgrowth.found import (
    DONE,
    FOUND_FULL,
    GENERATORS,
    MAXIMAL,
    WORKSPACE_FULL,
    SearchSettings,
    append,
)
from sqlrules.itemsets.fpgrowth.projection import (
    Projections,
    add,
    count_tail,
    is_subset,
    project,
    read_pattern_base,
    remove,
    support_with_tail,
)
from sqlrules.itemsets.fpgrowth.tree import SCATTER, LinkedTree


@kernel
def condense_items(
    tree: LinkedTree, items: Ints, settings: SearchSettings, work: Projections, found: Records, cancelled: Ints
) -> tuple[int, int, int]:
    """Write to `found` the candidates for `keep` whose rarest item is one of `items`.

    Return the status, how many of the items are done, and how many records were written for those.
    """
    size = signed(0)
    for done in range(len(items)):
        item = signed(items[done])
        if tree.totals[item] >= settings.min_counts[item]:
            width = read_pattern_base(tree, item, settings.min_counts[item], work)
            if width < 0:
                return WORKSPACE_FULL, done, size
            status, new_size = _search(settings, work, width, found, size, cancelled)
            if status != DONE:
                return status, done, size
            size = _without_dead_ends(found, new_size, size - 1)
    return DONE, len(items), size


@step
def _search(
    settings: SearchSettings, work: Projections, width: int, found: Records, size: int, cancelled: Ints
) -> tuple[int, int]:
    """Search one pattern base depth first, adding to found[:size]. Return the status and the new size."""
    stack, keep, min_count = work.stack, settings.keep, settings.min_counts[work.ranks[0]]
    depth, known, first = signed(0), signed(0), size
    while depth >= 0 and size >= 0 and not cancelled[0]:
        level = work.levels[depth]
        if keep == MAXIMAL and depth:
            if _tail_is_known(work, depth, known, width):
                depth -= 1
                continue
            support = support_with_tail(work, depth, width)
            if support >= min_count:  # Head and tail together are frequent, so no smaller subset of them is maximal.
                if known + width > len(work.known):
                    return WORKSPACE_FULL, size
                for word in range(width):
                    work.known[known + word] = stack[level["head"] + word] | stack[level["tail"] + word]
                known += width
                size = _extend(work, depth, level["tail"], width, support, found, size)
                depth -= 1
                continue
        if level["end"] == level["children"]:
            depth -= 1
            continue

        level["end"] -= 1
        number, child = stack[level["end"]], work.levels[depth + 1]
        remove(stack, level["tail"], number)
        if not project(work, depth, number, width):
            return WORKSPACE_FULL, size
        if keep == GENERATORS:
            if 2 * (size - first + 1) >= len(work.generators):
                return WORKSPACE_FULL, size
            _enter_generator(work, depth + 1, number, width)
        # The child's closure was already found under the passed item.
        elif _holds_passed_item(work, depth + 1, number, width):
            continue
        if keep == MAXIMAL:
            child["first_known"] = _gather_supersets(work, level["first_known"], known, child["head"], width)

        size = _extend(work, depth, child["head"], width, 0 if keep == MAXIMAL else child["support"], found, size)
        child["itemset"], depth = size - 1, depth + 1
        _choose_children(work, depth, width, settings, min_count)
    return FOUND_FULL if size < 0 else DONE, size


@step
def _choose_children(work: Projections, depth: int, width: int, settings: SearchSettings, min_count: int) -> None:
    """Make the tail's frequent items the level's children. A rarer child may be extended by more of the others.

    Closed and maximal itemsets are visited before their subsets, and generators after theirs.
    """
    stack, counts, level = work.stack, work.counts, work.levels[depth]
    wants_generators = settings.keep == GENERATORS
    direction = 1 if wants_generators else -1  # The last child is visited first.
    if depth < settings.max_length:
        count_tail(work, depth, width)
    for word in range(width):
        bits, stack[level["tail"] + word] = stack[level["tail"] + word], 0
        while bits:
            number, bits = 64 * word + lowest_bit(bits), bits & (bits - 1)
            count = counts[number]
            if count < min_count or (wants_generators and not _is_generator(work, depth, number, settings)):
                counts[number] = 0
                continue
            place, level["end"] = level["end"], level["end"] + 1
            while place > level["children"] and direction * counts[stack[place - 1]] > direction * count:
                stack[place], place = stack[place - 1], place - 1
            stack[place] = number
    for place in range(level["children"], level["end"]):
        counts[stack[place]] = 0
        if not wants_generators:
            add(stack, level["tail"], stack[place])


@step
def _extend(work: Projections, depth: int, items: int, width: int, count: int, found: Records, size: int) -> int:
    """Add a level's head with more items to found[:size]. Return the new size, or -1 if short of room."""
    level = work.levels[depth]
    itemset = level["itemset"]
    size = _without_dead_ends(found, size, itemset)
    for word in range(width):
        bits = work.stack[items + word] & ~work.stack[level["head"] + word]
        while bits:
            if size == len(found):
                return -1
            itemset, size = size, append(found, size, itemset, work.ranks[64 * word + lowest_bit(bits)], signed(0))
            bits &= bits - 1
    found[itemset]["count"] = count
    return size


@step
def _without_dead_ends(found: Records, size: int, last_needed: int) -> int:
    """Return the size of `found` without its trailing records of count 0, but keep found[last_needed]."""
    while size - 1 > last_needed and not found[size - 1]["count"]:
        size -= 1
    return size


@step
def _holds_passed_item(work: Projections, depth: int, number: int, width: int) -> bool:
    """Return whether all of a level's baskets hold an item that the search has left behind."""
    stack, level, parent, passed = work.stack, work.levels[depth], work.levels[depth - 1], 0
    for word in range(width):
        allowed = stack[parent["head"] + word] | stack[level["tail"] + word] | (word == number >> 6) << (number & 63)
        passed |= stack[level["head"] + word] & ~allowed
    return passed != 0


# The steps below find maximal itemsets by progressive focusing (Gouda and Zaki, 2001).


@step
def _gather_supersets(work: Projections, first: int, stop: int, head: int, width: int) -> int:
    """Move the known maximal itemsets that hold `head` to the end of the list, and return where they begin."""
    known, boundary = work.known, stop
    for itemset in range(stop - width, first - 1, -width):
        if is_subset(work.stack, head, known, itemset, width):
            boundary -= width
            for word in range(width):
                known[itemset + word], known[boundary + word] = known[boundary + word], known[itemset + word]
    return boundary


@step
def _tail_is_known(work: Projections, depth: int, stop: int, width: int) -> bool:
    level = work.levels[depth]
    for itemset in range(level["first_known"], stop, width):
        if is_subset(work.stack, level["tail"], work.known, itemset, width):
            return True
    return False


# The steps below find generators. Every subset of a generator is one too, and so is already in the hash table.


@step
def _enter_generator(work: Projections, depth: int, number: int, width: int) -> None:
    stack, level, parent = work.stack, work.levels[depth], work.levels[depth - 1]
    for word in range(width):
        stack[level["head"] + word] = stack[parent["head"] + word]
    add(stack, level["head"], number)
    add(stack, parent["tail"], number)
    level["item_key"] = _key_of(number)
    level["key"] = parent["key"] ^ level["item_key"]
    entry = work.generators[_slot_of_generator(work, level["key"])]
    entry["key"], entry["count"], entry["pattern_base"] = level["key"], level["support"], work.pattern_bases[0]


@step
def _is_generator(work: Projections, depth: int, number: int, settings: SearchSettings) -> bool:
    """Return whether a level's head plus one item is in fewer baskets than each subset that has the rarest item."""
    count, key = work.counts[number], work.levels[depth]["key"] ^ _key_of(number)
    if not (work.levels[depth]["support"] ^ count) & settings.compared_bits:
        return False
    for omitted in range(depth, 1, -1):
        subset = work.generators[_slot_of_generator(work, key ^ work.levels[omitted]["item_key"])]
        if subset["pattern_base"] != work.pattern_bases[0] or not (subset["count"] ^ count) & settings.compared_bits:
            return False
    return True


@step
def _slot_of_generator(work: Projections, key: int) -> int:
    table, mask = work.generators, len(work.generators) - 1
    slot = key >> 20 & mask
    while table[unsigned(slot)]["pattern_base"] == work.pattern_bases[0] and table[unsigned(slot)]["key"] != key:
        slot = (slot + 1) & mask
    return unsigned(slot)


@step
def _key_of(number: int) -> int:
    """Hash an item's number to 64 bits that look random. An itemset's key is the XOR of its items' keys."""
    key = number + 1
    for _ in range(3):
        key *= SCATTER
        key ^= signed(unsigned(key) >> unsigned(29))
    return key
