import pandas as pd
import pyarrow as pa
import pytest

from sqlrules.output.frames import to_pandas


@pytest.mark.parametrize("one, other", [("a", "b"), (1, 2**62), ({"x": 1}, {"x": 2}), ([1], [2]), ([1], [2, 3])])
def test_each_cell_is_a_list_of_its_own(one, other):
    cells = [[one, other], None, [], [other], [one, None], [one, other]]
    whole = pa.array([[other], *cells])
    table = pa.table({"items": pa.chunked_array([whole[1:3], whole[3:]])})
    found = list(to_pandas(pd, table)["items"])
    assert found == cells
    assert found[0] is not found[-1]
    assert to_pandas(pd, table.slice(0, 0)).shape == (0, 1)
