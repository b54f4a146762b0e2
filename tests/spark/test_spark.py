"""Mining on real executor processes gives what a local run gives. One file, so that one cluster starts."""

import _thread
import datetime
import decimal
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from helpers import baskets_of, counts, objects
from strategies import random_options, random_sales

import sqlrules
from sqlrules import SqlRulesError, TooManyResults

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("spark"),
    # PySpark warns of pandas 3, and leaves its sockets to the garbage collector.
    pytest.mark.filterwarnings("ignore:PySpark does not yet fully support pandas", "ignore::ResourceWarning"),
]

KEYS = {"basket": "basket", "item": "item"}
SETTINGS = {
    "spark.shuffle.io.maxRetries": "0",
    "spark.sql.shuffle.partitions": "2",
    # Jobs this small end before optimised code pays for itself.
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "spark.sql.codegen.wholeStage": "false",
}


@pytest.fixture(scope="module")
def clusters():
    pytest.importorskip("pyspark")
    if not shutil.which("java"):
        pytest.skip("Java is not installed")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[2])
        from benchmarks import local_cluster
    return local_cluster


@pytest.fixture(scope="module")
def spark(clusters):
    with clusters.local_cluster(SETTINGS) as session:
        yield session


def lines_of(baskets):
    baskets = baskets_of(baskets) if isinstance(baskets, str) else baskets
    return pa.Table.from_pylist([{"basket": key, "item": item} for key, items in enumerate(baskets) for item in items])


def frame_of(spark, baskets):
    return spark.createDataFrame(lines_of(baskets))


def outcome(con, call, source, options):
    """All that a run stores and says, but for how and when it ran; or its error."""
    try:
        result = call(con, source, into=call.__name__, **options)
    except SqlRulesError as error:
        return str(error)
    name = result.name
    tables = {table: table for table in objects(con) if table in (name, f"{name}_itemsets", f"{name}_labels")}
    tables["run"] = (
        f"(SELECT COLUMNS(lambda c: c NOT IN ('finished_at', 'seconds', 'source', 'engine')) FROM {name}_run)"
    )
    found = {key: con.sql(f"FROM {table} ORDER BY ALL").to_arrow_table() for key, table in tables.items()}
    notes = [note for note in result.notes if "giant baskets" not in note]  # only a local run looks for those
    return found | {"notes": [note.replace("Spark's lower()", "ignore_case=True") for note in notes]}


def assert_as_local(con, frame, rows, call=sqlrules.mine, **options):
    con.register("incoming", rows)
    con.execute("CREATE OR REPLACE TABLE sales AS FROM incoming")
    con.unregister("incoming")
    expected = outcome(con, call, "sales", KEYS | options)
    assert outcome(con, call, frame, KEYS | options) == expected
    return expected


def compare(con, spark, rows, call=sqlrules.mine, **options):
    return assert_as_local(con, spark.createDataFrame(rows), rows, call, **options)


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def status(spark):
    spark.sparkContext._jsc.sc().listenerBus().waitUntilEmpty()
    return spark.sparkContext._jsc.sc().statusStore()


def jobs_so_far(spark):
    return status(spark).jobsList(None).size()


def kept(spark):
    return set(spark.sparkContext._jsc.getPersistentRDDs().keys())


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("groceries", {"min_support": 0.001}),
        (
            "online_retail",
            {"basket": "InvoiceNo", "item": "StockCode", "labels": "Description", "where": "Quantity > 0"},
        ),
    ],
)
def test_public_data(con, spark, data, name, options):
    file = str(data / f"{name}.parquet")
    found = assert_as_local(con, spark.read.parquet(file), con.read_parquet(file).to_arrow_table(), **options)
    assert len(found["mine"]) > 500
    assert con.sql("SELECT source, engine FROM mine_run").fetchall() == [("<Spark DataFrame>", "fpgrowth")]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SQLRULES_SPARK_SEEDS", "6"))))
def test_any_options(con, spark, seed):
    rng, kind = random.Random(seed), "rules" if seed % 3 else "itemsets"
    rows = random_sales(rng, most_items=6)
    call = sqlrules.mine if kind == "rules" else sqlrules.mine_itemsets
    compare(con, spark, pa.Table.from_pylist(rows), call, **random_options(rng, kind, rows))


def test_every_column_option_at_once(con, spark):
    rows = pa.Table.from_pylist(random_sales(random.Random(5), most_baskets=80))
    rows = rows.append_column("a.b `c`", pa.array([None if row % 17 == 0 else row % 2 for row in range(len(rows))]))
    options = {"segment": "STORE", "weight": "times", "levels": ["family", "aisle"], "labels": "aisle"}
    options |= {"basket": ["basket", "a.b `c`"], "across": "family", "max_basket_size": 3, "min_count": 2}
    found = compare(con, spark, rows, containing=["family=x"], min_confidence=0, **options)
    assert len(found["mine"]) and sum(found["run"]["skipped_rows"].to_pylist()) > 1


def shop_with_returns():
    """Synthetic lines of a shop. The first few are the hard cases, and many of the others tie on buyer and day."""
    lines = [
        # Two returns cancel the latest two of three purchases.
        *[(order, "ann", order, "tea", 1) for order in (1, 2, 3)],
        *[(order, "ann", order, "tea", -1) for order in (4, 5)],
        # One return cancels one of two equal lines in a basket.
        *[(6, "bob", 1, "jam", 2), (6, "bob", 1, "jam", 2), (6, "bob", 1, "tea", 1), (7, "bob", 2, "jam", -2)],
        # A return before its purchase cancels nothing, and nor does that of an unknown buyer.
        *[(8, "cy", 1, "egg", -1), (9, "cy", 2, "egg", 1)],
        *[(10, None, 1, "egg", 1), (11, None, 2, "egg", -1), (12, "Guest", 1, "egg", 1), (13, "Guest", 2, "egg", -1)],
        # A row without a basket can be cancelled, and can cancel.
        *[(14, "di", 1, "jam", 1), (None, "di", 1, "jam", 1), (None, "di", 2, "jam", -1)],
    ]
    rng = random.Random(0)
    for order in range(100, 220):
        buyer, day = rng.choice(["ed", "flo", "gus", "hal", "guest", None]), rng.randint(1, 4)
        items = rng.choices(["tea", "jam", "egg", "ham"], k=3)
        lines += [(order, buyer, day, item, rng.choice([1, 1, 1, 1, 2, 2, -1, -2, 0, None])) for item in items]
    return [
        {"order_id": order, "customer_id": buyer, "order_date": datetime.date(2026, 3, day)}
        | {"product": item, "quantity": quantity}
        for order, buyer, day, item, quantity in lines
    ]


def as_text(line):
    """The line with its quantity and date as text, a time of day beside the date, and numbers for buyers."""
    texts = {name: None if line[name] is None else str(line[name]) for name in ("quantity", "order_date")}
    number = {None: -1, "guest": 0, "Guest": 0}.get(line["customer_id"], sum(map(ord, line["customer_id"] or "")))
    return line | texts | {"customer_id": number, "order_time": f"{(line['order_id'] or 0) * 7 % 24}:30"}


def with_instants(line):
    hour = (line["order_id"] or 0) % 3
    instant = datetime.datetime.combine(line["order_date"], datetime.time(hour), datetime.UTC)
    return line | {"order_date": instant, "store": ["n", "s", None][(line["order_id"] or 0) // 3 % 3]}


UNNAMED = {"basket": None, "item": None, "min_count": 1, "min_confidence": 0}


@pytest.mark.parametrize(
    ("respell", "options", "told"),
    [
        (dict, {}, "customer 'customer_id', time 'order_date'. Left out"),
        (as_text, {}, "time 'order_date' with 'order_time'. Left out"),
        (with_instants, {"segment": "store", "where": "order_id % 10 <> 0"}, "that those returns cancel"),
        (dict, {"time": None}, "at or below zero."),
    ],
)
def test_columns_are_found_and_returns_left_out(con, spark, respell, options, told):
    before = kept(spark)
    found = compare(con, spark, pa.Table.from_pylist(list(map(respell, shop_with_returns()))), **UNNAMED | options)
    assert len(found["mine"]) >= 12 and kept(spark) == before
    assert found["notes"][0].startswith("Found the columns: basket 'order_id', item 'product', quantity 'quantity'")
    assert told in found["notes"][0]
    stored = json.loads(found["run"]["options"][0].as_py())
    assert stored["customer"] == "customer_id" and "quantity" in stored["automatic"]


def test_returns_in_brackets_or_with_a_decimal_comma_are_left_out(con, spark):
    lines = [(order, item, "1") for order in range(6) for item in "ab"] + [(6, "a", "(2)"), (7, "b", "-1,5")]
    frame = spark.createDataFrame(lines, "basket INT, item STRING, quantity STRING")
    assert sqlrules.mine(con, frame, basket="basket", item="item", quantity="quantity").baskets == 6


def test_a_column_that_cannot_be_read_is_an_error_only_if_named(con, spark):
    lines = [line | {"order_date": f"{line['order_date']:%d/%m/%Y}"} for line in shop_with_returns()]
    frame = spark.createDataFrame(pa.Table.from_pylist(lines))
    passed_over, told = sqlrules.mine(con, frame, **UNNAMED).notes[:2]
    assert "'01/03/2026'. It was not used." in passed_over and told.endswith("at or below zero.")
    with pytest.raises(SqlRulesError, match=r"time=.*order_date.*cannot be read"):
        sqlrules.mine(con, frame, time="order_date")
    with pytest.raises(SqlRulesError, match="quantity='customer_id' cannot be read"):
        sqlrules.mine(con, frame, quantity="customer_id")


def test_a_basket_in_doubt_gives_the_same_candidates(con, spark):
    rows = pa.Table.from_pylist([{"order_id": at // 2, "invoice_no": at // 3, "item": at % 5} for at in range(30)])
    assert "'order_id' (15 baskets), 'invoice_no' (10 baskets)" in compare(con, spark, rows, basket=None)


def test_a_key_is_looked_up_beyond_the_first_rows(con, spark):
    rows = pa.Table.from_pylist([{"order_id": order, "product": item} for item in "ab" for order in range(1100)])
    assert len(compare(con, spark, rows, **UNNAMED)["mine"]) == 2


def uneven_sales():
    """Synthetic baskets of two stores. Items 0 to 2 sell together, and 3 keeps 4 out. Each line stands twice."""
    rng, rows = random.Random(0), []
    for basket in range(900):
        items = set(rng.sample(range(16), rng.choice([0, 1, 2, 4, 9])))
        items |= {1, 2} if 0 in items else set()
        items -= {rng.choice([3, 4])} if {3, 4} <= items else set()
        shared = {"basket": basket, "store": rng.choice(["n", None]), "times": rng.choice([0, 1, 1, 2])}
        rows += [
            {**shared, "item": item, "family": f"family {(item or 0) // 8}"} for item in sorted(items) * 2 or [None]
        ]
    return pa.Table.from_pylist(rows)


@pytest.mark.parametrize(
    ("call", "options"),
    [
        (sqlrules.mine, {"max_p": 0.05, "non_redundant": True, "max_length": 3, "segment": "store"}),
        (sqlrules.mine, {"rank_by": "adjusted_lift", "top": 20, "max_length": 3, "levels": "family"}),
        (sqlrules.themes, {"segment": "store", "labels": "family"}),
        (sqlrules.substitutes, {"segment": "store", "within": "family"}),
    ],
)
def test_chance_allows_for_basket_size(con, spark, call, options):
    found = compare(con, spark, uneven_sales(), call, weight="times", **options)[call.__name__]
    assert len(found) >= 2 and "expected_count" in found.column_names


def test_automatic_support_with_a_named_item(con, spark):
    options = {"min_support": "auto", "top": 2, "rank_by": "support", "consequent": ["c"], "min_confidence": 0}
    assert len(compare(con, spark, lines_of("ab×6, abc×3, aac, cd×2"), **options)["mine"]) == 2


@pytest.mark.parametrize(
    ("items", "options"),
    [
        ([0.0, -0.0, 1e20], {}),
        ([decimal.Decimal("1.50"), decimal.Decimal("2.00"), None], {"segment": "item"}),
        ([datetime.datetime(2026, 3, 29, hour, tzinfo=datetime.UTC) for hour in (1, 2, 3)], {"levels": "basket"}),
    ],
)
def test_items_keep_their_type(con, spark, items, options):
    found = compare(con, spark, lines_of([items, items[1:], items[:1]]), sqlrules.mine_itemsets, min_count=1, **options)
    assert len(found["mine_itemsets"]) >= 2


def test_a_collation_merges_nothing(con, spark):
    rows = pa.table({"basket": ["x", "x", "X", "X"], "item": ["a", "A", "a", "A"]})
    frame = spark.createDataFrame(rows).selectExpr(*(f"{name} COLLATE UTF8_LCASE AS {name}" for name in KEYS))
    assert len(assert_as_local(con, frame, rows)["mine"]) == 2


@pytest.mark.parametrize(
    ("baskets", "call", "options"),
    [
        ("aab, ab, ac, d×5", sqlrules.mine, {"min_count": 5}),
        ("aaab, ab, c", sqlrules.mine_itemsets, {"min_count": 5}),
        ("a, b", sqlrules.mine, {}),
    ],
)
def test_finding_nothing_gives_the_same_advice(con, spark, baskets, call, options):
    assert compare(con, spark, lines_of(baskets), call, **options)["notes"]


def test_a_source_without_baskets_is_refused(con, spark):
    assert "There is no basket" in compare(con, spark, lines_of("ab"), where="basket < 0")


@pytest.mark.parametrize("weights", [(1, None), (1, 2), (-1, -1), (0.5, 0.5), (1e300, 1e300), (10**14, 10**14)])
def test_bad_weights(con, spark, weights):
    rows = pa.table({"basket": [1, 2, 2, None], "item": list("aabc"), "times": [1, *weights, -7]})
    assert "weight" in compare(con, spark, rows, weight="times", where="item <> 'z'").split(".")[0]


def test_small_trees_and_pages(con, spark, monkeypatch, caplog):
    from sqlrules.itemsets.fpgrowth.shards import Shard, Workload
    from sqlrules.spark import cluster, search

    monkeypatch.setattr(cluster.Cluster, "task_memory", 16 * 10)
    monkeypatch.setattr(Workload, "shards", lambda self, *_, **__: [Shard(1, len(self.loads) - 1)])
    monkeypatch.setattr(search, "_PAGE_ITEMSETS", 5)
    with caplog.at_level("INFO", "sqlrules"):
        assert len(compare(con, spark, lines_of("abcd, abc, abd, acd, bcd, ab, cd, bd"), min_count=1)["mine"])
    assert caplog.text.count("Spark: FP-growth in") > 1


def test_one_common_item_does_not_unbalance_the_shards(clusters):
    from sqlrules.itemsets.fpgrowth.shards import Workload, item_loads

    supports = np.array([0, *(1 / np.arange(1, 1001))])
    loads = item_loads(supports, supports * 1e6, np.zeros(len(supports), np.int32))
    workload = Workload(loads, int(supports.sum() * 1e6))
    for cores, most_nodes in ((4, 10**9), (1, 3 * 10**6)):
        each = [loads[shard.first : shard.last + 1].sum() for shard in workload.shards(most_nodes, 2 * cores)]
        assert len(each) >= 8 and max(each) < 1.3 * sum(each) / len(each)


def test_the_shard_of_a_common_item_gets_each_kind_of_basket_once():
    from sqlrules.spark.codebook import BasketBatch
    from sqlrules.spark.projection import project

    chunk = BasketBatch(np.repeat(np.arange(1000), 3), np.tile(np.int32([1, 2, 70]), 1000), np.full(1000, 2))
    sent = {shard: baskets.to_pylist() for shard, baskets in project(chunk, np.array([-1, 0, 0] + [1] * 68))}
    assert sent == {0: [{"ranks": [1, 2], "weight": 2000}], 1: [{"ranks": [1, 2, 70], "weight": 2}] * 1000}


@pytest.mark.parametrize(
    ("baskets", "most"), [([range(40)] * 2, 20_000_000), ([range(at, at + 3) for at in range(0, 60, 3)] * 2, 100)]
)
def test_too_many_results(con, spark, baskets, most):
    """One shard passes the limit, or only all of them together."""
    before = kept(spark)
    assert "sure to fit" in compare(con, spark, lines_of(baskets), max_results=most)
    with pytest.raises(TooManyResults):
        sqlrules.mine(con, frame_of(spark, baskets), **KEYS, max_results=most)
    assert kept(spark) == before and objects(con) == ["sales"]


def test_too_many_results_stops_the_other_shards(con, spark, monkeypatch):
    from sqlrules.spark import search

    monkeypatch.setattr(search, "_SHARDS_PER_CORE", 100)
    with pytest.raises(TooManyResults):
        sqlrules.mine(con, frame_of(spark, [[item] for item in range(200)]), **KEYS, min_count=1, max_results=3)
    eventually(lambda: not spark.sparkContext.statusTracker().getActiveJobsIds())
    last = status(spark).jobsList(None).head()
    assert last.status().toString() == "FAILED" and last.numCompletedTasks() < last.numTasks() / 2


def test_a_source_that_differs_on_each_read(con, spark):
    frame = spark.range(4000, numPartitions=2).selectExpr("left(reflect('java.util.UUID', 'randomUUID'), 3) AS item")
    frame = frame.selectExpr("item AS basket", "item")
    result = sqlrules.mine_itemsets(con, frame, **KEYS, min_count=1)
    assert sum(counts(result).values()) == result.baskets < 4000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"engine": "apriori"}, "engine='apriori' does not work on a Spark"),
        ({"shape": "wide"}, "shape='wide'"),
        ({"columns": ["item"]}, "columns="),
        ({"bins": {"basket": 2}}, "bins="),
        ({"ignore_case": True}, "ignore_case=True.*lower"),
        ({"delimiter": ";"}, "delimiter="),
        ({"encoding": "utf-8"}, "encoding="),
        ({"sheet": 0}, "sheet=0"),
        ({"customer": "basket"}, "customer='basket' does not work on a Spark"),
        ({"basket": None, "quantity": "units"}, "quantity: the DataFrame has no column 'units'"),
        ({"time": "list"}, "time: on Spark, the column 'list' cannot be array<string>"),
        ({"item": "product"}, "no column 'product'. It has 'basket', 'item', 'list'"),
        ({"item": "list"}, "array<string>.*explode"),
        ({"weight": "item"}, "whole numbers, but 'item' is string"),
        ({"where": "price > 3"}, "not a valid Spark SQL condition"),
        ({"where": "1 = 1) OR (1"}, "not a valid Spark SQL condition"),
    ],
)
def test_refusals_start_no_job(con, spark, options, message):
    frame, before = frame_of(spark, "ab").selectExpr("*", "array(item) AS list"), jobs_so_far(spark)
    with pytest.raises(SqlRulesError, match=message):
        sqlrules.mine(con, frame, **KEYS | options)
    assert jobs_so_far(spark) == before and not objects(con)


def test_an_amount_is_refused(con, spark):
    with pytest.raises(SqlRulesError, match="amount='basket' does not work on a Spark"):
        sqlrules.themes(con, frame_of(spark, "ab"), **KEYS, amount="basket")


def test_other_kinds_of_frame_are_refused(con, spark):
    with pytest.raises(SqlRulesError, match="streaming"):
        sqlrules.mine(con, spark.readStream.format("rate").load(), basket="timestamp", item="value")
    for module, message in (("pyspark.sql.connect.dataframe", "Spark Connect"), ("pyspark.pandas.frame", "to_spark")):
        with pytest.raises(SqlRulesError, match=message):
            sqlrules.mine(con, type("DataFrame", (), {"__module__": module})(), **KEYS)


def test_an_error_in_spark(con, spark):
    with pytest.raises(SqlRulesError, match=r"(?s)Spark failed.*DIVIDE_BY_ZERO") as raised:
        sqlrules.mine(con, spark.range(2).selectExpr("id AS basket", "1 / id AS item"), **KEYS)
    assert "\tat " not in str(raised.value)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("raise ModuleNotFoundError(\"No module named 'sqlrules'\")", "lack sqlrules"),
        ("__version__ = '0'", "sqlrules 0, not"),
    ],
)
def test_executors_without_our_version(con, spark, monkeypatch, tmp_path, code, message):
    (tmp_path / "sqlrules.py").write_text(code)
    monkeypatch.setitem(spark.sparkContext.environment, "PYTHONPATH", str(tmp_path))
    monkeypatch.setattr("sqlrules.spark.cluster._checked", set())
    with pytest.raises(SqlRulesError, match=f"{message}.*pip install"):
        sqlrules.mine(con, frame_of(spark, "ab"), **KEYS)


def test_the_session_is_left_as_it_was(con, spark):
    from pyspark.sql import SparkSession

    def state():
        group = spark.sparkContext.getLocalProperty("spark.jobGroup.id")
        return spark.conf.getAll, group, kept(spark), frame.storageLevel, SparkSession.getActiveSession()._jsparkSession

    frame = frame_of(spark, "ab×2").cache()
    frame.count()
    spark.sparkContext.setJobGroup("mine", "the user's own")
    before = state()
    assert len(sqlrules.mine(con, frame, **KEYS, where="basket >= 0")) == 2
    assert state() == before
    assert json.loads(con.sql("SELECT options FROM rules_run").fetchall()[0][0])["where"] == "basket >= 0"
    frame.unpersist()


def test_other_sources_do_not_import_pyspark():
    code = (
        "import sys, sqlrules; sqlrules.mine(':memory:', 'SELECT 1 b, 2 i', basket='b', item='i'); print(*sys.modules)"
    )
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "sqlrules.pipeline" in imported and not {"pyspark", "py4j"} & set(imported)


def test_ctrl_c_cancels_the_job(con, spark):
    tracker, before = spark.sparkContext.statusTracker(), kept(spark)
    endless = spark.range(10**15, numPartitions=2).where("hash(id) = 7").selectExpr("id AS basket", "id AS item")
    sqlrules.mine(con, frame_of(spark, "ab×2"), **KEYS)
    eventually(lambda: not tracker.getActiveJobsIds())

    def interrupt():
        eventually(tracker.getActiveJobsIds)
        _thread.interrupt_main()

    # PySpark's own handler would cancel every job, and hide whether ours did.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Thread(target=interrupt).start()
            sqlrules.mine(con, endless, **KEYS)
    finally:
        signal.signal(signal.SIGINT, handler)
    eventually(lambda: not tracker.getActiveJobsIds())
    assert kept(spark) == before and len(sqlrules.load(con)) == 2


@contextmanager
def once_before(monkeypatch, method, action):
    """Do something on the driver just before a step of the search first runs."""
    from sqlrules.spark.search import ShardSearch

    original, done = getattr(ShardSearch, method), []

    def patched(*arguments):
        if not done:
            done.append(action())
        return original(*arguments)

    monkeypatch.setattr(ShardSearch, method, patched)
    yield done
    assert done


def test_losing_every_copy_starts_over(con, spark, monkeypatch, caplog):
    def lose_blocks():
        for blocks in kept(spark):
            spark.sparkContext._jsc.sc().unpersistRDD(blocks, True)

    with once_before(monkeypatch, "_pages", lose_blocks), caplog.at_level("INFO", "sqlrules"):
        assert len(compare(con, spark, lines_of("abc×2, d"))["mine"]) == 12
    assert "starts over" in caplog.text


@pytest.mark.skipif(sys.platform != "linux", reason="finds the executor through /proc")
def test_killing_an_executor_changes_nothing(con, spark, clusters, monkeypatch):
    rng = random.Random(0)
    rows = lines_of([rng.sample(range(60), 10) for _ in range(20_000)])
    tracker, victim = spark.sparkContext.statusTracker(), clusters.executor_processes(spark)[0]

    def kill_during_a_task():
        eventually(lambda: any(tracker.getStageInfo(stage).numActiveTasks for stage in tracker.getActiveStageIds()))
        os.kill(victim, signal.SIGKILL)

    def start_killer():
        eventually(lambda: not tracker.getActiveStageIds())
        return pool.submit(kill_during_a_task)

    with ThreadPoolExecutor(1) as pool, once_before(monkeypatch, "_mine", start_killer) as killers:
        assert len(compare(con, spark, rows, sqlrules.mine_itemsets, min_count=20)["mine_itemsets"]) > 30_000
        killers[0].result()
    assert status(spark).executorList(False).size() > status(spark).executorList(True).size()  # Spark saw it die
