from datetime import date, datetime, time

import pytest

from sqlrules import SqlRulesError


@pytest.fixture
def values(read, save):
    def of(cells, mark=";", code="v", **options):
        rows = "".join(f'{key}{mark}x{mark}"{cell}"\n' for key, cell in enumerate(cells))
        file = save(f"b{mark}i{mark}v\n{rows}")
        return [value for *_, value in read(file, {"value": code}, basket="b", item="i", **options)]

    return of


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "-2", "", "+3"], [1, -2, None, 3]),
        (["9007199254740993"], [9007199254740993]),
        (["2,5", "1.234", "1.234,5"], [2.5, 1234.0, 1234.5]),
        (["2.5", "1,234", "1e-05"], [2.5, 1234.0, 0.00001]),
        (["1\xa0234,5", "2,50 €"], [1234.5, 2.5]),
        (["$2.50", "(3)", "4-", "−5", "-$6"], [2.5, -3.0, -4.0, -5.0, -6.0]),
        (["1", "n/a"], [1, None]),
        (["1", "007"], ["1", "007"]),
        (["1", "1E5"], ["1", "1E5"]),
        (["1", "12345678901234567890"], ["1", "12345678901234567890"]),
        (["NA", "EU"], ["NA", "EU"]),
        (["TRUE", "false"], [True, False]),
        (
            ["2024-01-02", "2024/1/3", "4 Jan 2024", "January 5, 2024", "06-Jan-24"],
            [date(2024, 1, d) for d in range(2, 7)],
        ),
        (["01/02/2024", "13/02/2024"], [date(2024, 2, 1), date(2024, 2, 13)]),
        (["1/2/24", "1/13/24"], [date(2024, 1, 2), date(2024, 1, 13)]),
        (["01.02.2024 08:26"], [datetime(2024, 2, 1, 8, 26)]),
        (["12/13/2010 8:26 PM"], [datetime(2010, 12, 13, 20, 26)]),
        (
            ["2024-01-02T03:04:05+01:00", "2024-01-02 03:04"],
            [datetime(2024, 1, 2, 2, 4, 5), datetime(2024, 1, 2, 3, 4)],
        ),
        (["9:58", "1:05 PM"], [time(9, 58), time(13, 5)]),
    ],
)
def test_types(values, cells, expected):
    assert [(type(value), value) for value in values(cells)] == [(type(value), value) for value in expected]


def test_ambiguity_names_the_value_and_the_way_out(values):
    with pytest.raises(SqlRulesError, match=r"'1\.234'.*decimal="):
        values(["1.234", "5"])
    with pytest.raises(SqlRulesError, match=r"'1,234'.*decimal="):
        values(["1,234"], mark=",")
    with pytest.raises(SqlRulesError, match=r"'01/02/2024'.*date_order="):
        values(["01/02/2024"])
    assert values(["1.234"], mark=",") == values(["1.234"], decimal=".") == [1.234]
    assert values(["1.234"], decimal=",") == [1234]
    assert values(["01/02/2024"], date_order="mdy") == [date(2024, 1, 2)]


def test_an_unused_column_may_be_ambiguous(values):
    assert values(["01/02/2024"], code="1") == [1]


def test_a_stray_value_is_named(values):
    with pytest.raises(SqlRulesError, match="'about 3', which is no number"):
        values(["1", "2", "about 3"], where="v > 0")
    with pytest.raises(SqlRulesError, match="'soon', which is no date"):
        values(["2024-01-01", "2024-01-02", "soon"], where="v > '2024-01-01'")


def test_a_blank_column_compares_with_anything(values):
    assert values(["", ""], where="v = 'x' OR v > 0 OR v IS NULL") == [None, None]


def test_a_mistyped_column_lists_them_all(values):
    with pytest.raises(SqlRulesError, match="'b', 'i', 'v'"):
        values(["1"], code="1", where="w > 0")


@pytest.mark.parametrize(
    ("early", "late", "where"),
    [
        ("31/01/2024", "01/03/2024", "day >= '2024-02-01'"),
        ("2024-01-31", "2024-03-01", "month(day) = 3"),
        ("9:58", "10:05", "day >= '10:00'"),
    ],
)
def test_a_date_in_the_key_compares_as_a_date_and_keeps_its_text(read, save, early, late, where):
    file = save(f"who,day,i\n007,{early},a\n007,{late},b\n")
    assert read(file, basket="day", item="i", where=where) == [(late, "b")]
    assert read(file, basket=["who", "day"], item="i", where=where) == [({"who": "007", "day": late}, "b")]


def test_a_number_in_the_key_stays_text_and_says_so(read, save):
    file = save("b,i\n9,x\n10,y\n")
    assert read(file, basket="b", item="i", where="b LIKE '1%' AND b::BIGINT > 9") == [("10", "y")]
    with pytest.raises(SqlRulesError, match="names a basket or an item, so it is text"):
        read(file, basket="b", item="i", where="b > 9")
