"""A report gets passed around, so it names files without their folders."""

import pytest

import sqlrules


@pytest.mark.parametrize("mined", ["{}/may.csv", "{}/*.csv", "FROM read_csv('{}/may.csv')"])
@pytest.mark.parametrize("priced", [None, "{}/june.csv"])
def test_the_page_names_no_folder(tmp_path, mined, priced):
    (folder := tmp_path / "private exports").mkdir()
    for name in ("may.csv", "june.csv"):
        (folder / name).write_text("b,i,q\n1,x,1\n1,y,2\nTotal,,3\n")
    options = {"basket": "b", "item": "i", "where": "q / 2 > 0", "min_count": 1}
    result = sqlrules.mine(":memory:", mined.format(folder), **options)
    path = result.report(tmp_path / "rules.html", priced and priced.format(folder), amount="q", where="q /1 > 0")
    page = path.read_text(encoding="utf-8")
    found = [text for text in (tmp_path.name, folder.name, mined.split("/")[1][:5], "q /1") if text in page]
    assert found == [mined.split("/")[1][:5], "q /1"]
