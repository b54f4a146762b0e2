"""Each option is declared once, and `help()` and `--help` both explain it."""

import inspect

import pyarrow as pa
import pytest
from click.testing import CliRunner
from pyarrow import parquet

import sqlrules
from sqlrules import api
from sqlrules.cli import main
from sqlrules.options.source import Inherited, SourceOptions

FUNCTIONS = [each for name in sqlrules.__all__ if inspect.isfunction(each := getattr(sqlrules, name))]
METHODS = [
    method
    for name in sqlrules.__all__
    if inspect.isclass(kind := getattr(sqlrules, name))
    for method_name, method in vars(kind).items()
    if inspect.isfunction(method) and not method_name.startswith("_")
]


@pytest.mark.parametrize("call", [*FUNCTIONS, *METHODS], ids=lambda call: call.__qualname__)
def test_help_explains_each_argument_and_the_return_value_and_shows_an_example(call):
    text = inspect.getdoc(call)
    explained = text.partition("Parameters\n----------\n")[2].partition("\nReturns\n")[0]
    headings = [line.split()[0] for line in explained.splitlines() if not line.startswith(" ")]
    assert headings == [name for name in inspect.signature(call).parameters if name != "self"]
    assert "\nReturns\n-------\n" in text
    assert "\nExamples\n--------\n>>> " in text


def test_the_types_name_every_source_option():
    assert set(Inherited.__annotations__) == set(SourceOptions.declared())


@pytest.mark.parametrize("analysis", api.ANALYSES, ids=lambda analysis: analysis.command)
def test_a_function_has_the_options_and_the_defaults_of_its_analysis(analysis):
    parameters, declared = inspect.signature(api.ANALYSES[analysis]).parameters, analysis.options.declared()
    assert parameters.keys() - declared.keys() == {"database", "source", "into", "progress"}
    assert declared.keys() - parameters.keys() <= SourceOptions.declared().keys()
    for name in parameters.keys() & declared.keys():
        assert parameters[name].default in (declared[name].default, None, "auto", inspect.Parameter.empty)


def test_a_misspelt_option_is_refused():
    with pytest.raises(TypeError, match="min_suport"):
        sqlrules.mine(":memory:", [["a"]], min_suport=0.1)
    with pytest.raises(TypeError, match="min_confidence"):
        sqlrules.themes(":memory:", [["a"]], min_confidence=0.1)
    with pytest.raises(sqlrules.SqlRulesError, match="'by' is no option"):
        sqlrules.mine(":memory:", [["a"]]).matches([["a"]], by="basket")


@pytest.mark.parametrize("option", [{"delimiter": ";"}, {"sheet": 1}, {"decimal": ","}, {"header": False}])
def test_an_option_that_a_file_cannot_honour_is_refused(tmp_path, option):
    parquet.write_table(pa.table({"basket": [1], "item": ["a"]}), tmp_path / "sales.parquet")
    with pytest.raises(sqlrules.SqlRulesError, match=f"{next(iter(option))} does not apply to a Parquet file"):
        sqlrules.mine(":memory:", tmp_path / "sales.parquet", basket="basket", item="item", **option)


def test_the_commands_are_listed_by_task():
    listed = CliRunner().invoke(main, ["--help"]).stdout
    assert listed.index("Find what sells together:") < listed.index("  themes ") < listed.index("Recommend:")
    assert all(f"\n  {name} " in listed for name in main.commands)


@pytest.mark.parametrize("command", ["mine", "evaluate", "report"])
def test_a_commands_options_are_grouped_with_the_common_ones_first(command):
    text = CliRunner().invoke(main, [command, "--help"]).stdout
    places = [text.index(each) for each in ("Columns and rows:", "  --basket ", "Files:", "  --sheet ", "  --threads ")]
    assert places == sorted(places)
