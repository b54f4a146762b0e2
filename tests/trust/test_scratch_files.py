"""A run that is terminated or killed leaves no copy of the sales for long."""

import os
import signal
import subprocess
import sys
import tempfile

import pytest
from helpers import mine

import sqlrules
from sqlrules.db.scratch_folders import draft_folder, remove_abandoned, temporary_folder

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It has no such signals")

# A program that stalls once the copy of the CSV file has been written, until it is stopped.
STALLING = """
import signal, sys
import sqlrules, sqlrules.__main__
from sqlrules.sources.files import delimited

def stall(session, *_):
    print("copied", flush=True)
    session.cancelled.wait(60)
    session.check_cancelled()

delimited.load = stall
"""
MINE = "sqlrules.mine(sys.argv[2], sys.argv[3], basket='b', item='i')"


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def stalled(scratch, path, tmp_path):
    def start(code):
        (file := tmp_path / "sales.csv").write_text("b,i\n1,tea\n1,jam\n")
        command = [sys.executable, "-c", STALLING + code, "mine", path, file, "--basket=b", "--item=i"]
        run = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert run.stdout.readline() == "copied\n" and os.listdir(scratch)
        return run

    return start


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("sqlrules.__main__.run()", -signal.SIGTERM),
        (MINE, -signal.SIGTERM),
        (f"signal.signal(signal.SIGTERM, lambda *_: sys.exit(7)); {MINE}", 7),
    ],
    ids=["command", "program", "program with a handler"],
)
def test_sigterm_leaves_nothing(stalled, scratch, path, code, status):
    with stalled(code) as run:
        run.terminate()
        assert run.wait(30) == status
    assert os.listdir(scratch) == [] and not path.exists()


def test_the_next_run_removes_a_killed_runs_copy_but_no_live_one(stalled, scratch, con):
    with stalled("sqlrules.mine(':memory:', sys.argv[3], basket='b', item='i')") as run:
        mine(con, "ab")
        copies = [file for file in scratch.glob("*/*") if "tea" in file.read_text()]
        run.kill()
    assert len(copies) == 1 and copies[0].exists()
    mine(con)
    assert os.listdir(scratch) == []


def test_a_call_leaves_the_signal_handlers_as_they_were():
    before = signal.getsignal(signal.SIGTERM)
    sqlrules.mine(":memory:", [["a"]])
    assert signal.getsignal(signal.SIGTERM) is before


def test_only_abandoned_folders_of_ours_are_removed(scratch):
    (scratch / "sqlrules-notes").mkdir()
    (scratch / f"sqlrules-{'0' * 16}.tmp").symlink_to(scratch / "sqlrules-notes")
    with temporary_folder() as live:
        remove_abandoned()
        assert live.exists() and live.stat().st_mode & 0o777 == 0o700
    assert len(os.listdir(scratch)) == 2 and os.listdir(scratch / "sqlrules-notes") == []


def test_an_export_removes_a_killed_exports_draft(con, scratch):
    with draft_folder(scratch) as folder:
        pass
    folder.mkdir()
    (folder / "draft").write_text("half a file")
    mine(con, "ab").export(scratch / "rules.xlsx")
    assert os.listdir(scratch) == ["rules.xlsx"]
