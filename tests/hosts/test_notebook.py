"""A real Jupyter kernel, where DuckDB and rich both want ipywidgets."""

from jupyter_client.manager import start_new_kernel

CELL = """
import importlib.util, pathlib, time, sqlrules
from sqlrules.db.job import run_job

assert not importlib.util.find_spec("ipywidgets"), "This test needs an environment without ipywidgets."
assert len(sqlrules.mine(":memory:", [[1, 2], [1, 2]], progress=False)) == 2
pathlib.Path("quoted.csv").write_text('basket,item\\n1,"gin, dry"\\n1,tonic\\n2,"gin, dry"\\n2,tonic\\n')
sqlrules.mine("shop.duckdb", "quoted.csv", basket="basket", item="item", progress=False)
run_job(":memory:", "read", lambda session: (session.report("Counting", 0.5), time.sleep(1)))
sqlrules.load("shop.duckdb")
"""


def test_a_cell_mines_shows_progress_and_ends_in_a_table(tmp_path, monkeypatch):
    for folder in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(folder, str(tmp_path / folder))
    kernel, client = start_new_kernel(cwd=tmp_path)
    messages = []
    try:
        reply = client.execute_interactive(CELL, output_hook=messages.append, timeout=120)["content"]
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)

    def sent(kind):
        return [message["content"] for message in messages if message["msg_type"] == kind]

    assert reply["status"] == "ok", reply["evalue"]
    assert sent("stream") == []
    progress = [each["data"]["text/plain"] for each in sent("update_display_data")]
    assert "Counting: 50%" in progress
    assert progress[-1] == ""
    (shown,) = sent("execute_result")
    assert "<table" in shown["data"]["text/html"]
    assert "gin, dry" in shown["data"]["text/html"]
