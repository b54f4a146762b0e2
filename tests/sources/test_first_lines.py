"""A field holds for a whole order only where most orders of several lines have it on their first line."""

import pytest


@pytest.mark.parametrize(("voided", "baskets", "notes"), [(1, 100, 0), (3, 100, 1), (50, 100, 1), (51, 49, 1)])
def test_a_few_voided_first_lines_do_not_void_their_orders(read, save, voided, baskets, notes):
    rows = "".join(f"{order},tea,{'yes' * (order < voided)}\n{order},jam,\n" for order in range(100))
    lines = read(save("order,product,voided\n" + rows), basket="order", item="product", where="voided IS NULL")
    assert (len({basket for basket, _ in lines}), len(read.notes)) == (baskets, notes)
