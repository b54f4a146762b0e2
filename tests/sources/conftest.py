import pytest

from sqlrules.db.job import run_job
from sqlrules.db.render import snippet
from sqlrules.options.source import SourceOptions
from sqlrules.sources.lines import read_lines


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file, exactly as given."""

    def write(content, name="orders.csv", encoding="utf-8"):
        file = tmp_path / name
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return file

    return write


@pytest.fixture
def read(shared_con):
    """A source's lines as sorted (basket, item, *expressions). `read.notes` and `read.lines` tell the rest."""

    def lines(source, expressions=None, **options):
        def job(session):
            with session.transaction():
                lines.lines = read_lines(session, source, SourceOptions.of(options), expressions=expressions or {})
                lines.notes = session.notes
                return session.run(
                    snippet("SELECT * EXCLUDE (segment, weight) FROM $t ORDER BY ALL ASC", t=lines.lines.table)
                )

        return run_job(shared_con, "read", job)

    return lines
