import sys
from datetime import date

import pytest
import xlsxwriter

from sqlrules import SqlRulesError

KEYS = {"basket": "Order", "item": "Product"}
TABLE = [
    ["Order", "Product", "Price", "Day"],
    [1001, " tea ", 1.234, date(2024, 2, 1)],
    ["007", 42, 2, date(2024, 3, 1)],
]
LINES = [("007", "42"), ("1001", "tea")]


@pytest.fixture
def book(tmp_path):
    def write(**sheets):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "dd/mm/yyyy"}) as workbook:
            for name, rows in sheets.items():
                sheet = workbook.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number + 1, 1, row)
        return tmp_path / "book.xlsx"

    return write


def test_cells_keep_their_meaning(read, book):
    file = book(Notes=[["Read me"]], Empty=[], Sales=[["Sales in 2024"], [], *TABLE, [], ["Total", None, 3.234]])
    assert read(file, **KEYS) == LINES
    assert len(read.notes) == 3
    assert read(file, where="Price < 1.5 AND month(Day) = 2", **KEYS) == [("1001", "tea")]


def test_choosing_a_sheet(read, book):
    file = book(May=TABLE[:2], June=TABLE)
    assert read(file, sheet="june", **KEYS) == read(file, sheet=2, **KEYS) == read(file, sheet="2", **KEYS) == LINES
    with pytest.raises(SqlRulesError, match=r"'May', 'June'. Choose"):
        read(file, **KEYS)
    with pytest.raises(SqlRulesError, match="no sheet 0"):
        read(file, sheet=0, **KEYS)


def test_a_merged_key_holds_for_all_its_rows(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "merged.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row("B2", ["Order", "Product"])
        sheet.merge_range("B3:B4", "A1")
        sheet.write_column("C3", ["tea", "jam", "lost"])
    assert read(tmp_path / "merged.xlsx", **KEYS) == [("A1", "jam"), ("A1", "tea")]


def test_other_shapes(read, book):
    assert read(book(S=[["a", 7], ["b"]]), shape="baskets") == [(2, "7"), (2, "a"), (3, "b")]
    assert read(book(S=[["a", "b"], ["x", None], [True, 2]]), shape="onehot") == [(1, "a"), (2, "a"), (2, "b")]


def test_the_missing_extra_is_named(read, book, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(SqlRulesError, match="pip install python-calamine"):
        read(book(S=TABLE), **KEYS)
