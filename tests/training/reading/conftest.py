import json

import pytest
from typer.testing import CliRunner

from hearthwise.training.cli import app
from hearthwise.training.options import ReadOptions
from hearthwise.training.readers import read_history


class Files:
    """Writes each text to a file, and reads them as the commands do."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, *contents):
        paths = []
        for number, content in enumerate(contents):
            paths.append(self.folder / f"file{number}.csv")
            paths[-1].write_bytes(content if isinstance(content, bytes) else content.encode())
        return paths

    def history(self, *contents, until=None, default_zone="UTC", **options):
        return read_history(
            self.write(*contents), ReadOptions(**options), until=until, default_zone=default_zone
        )

    def values(self, *contents, name="energy", **options):
        return self.history(*contents, **options).series[name].values

    def run(self, *contents, options=()):
        return CliRunner().invoke(app, ["inspect", *map(str, self.write(*contents)), *options])

    def summary(self, *contents, options=()):
        result = self.run(*contents, options=["--json", *options])
        assert result.exit_code == 0, (result.stderr, result.exception)
        return json.loads(result.stdout)

    def refusal(self, *contents, options=()):
        result = self.run(*contents, options=options)
        assert isinstance(result.exception, SystemExit), result.exception or result.stdout
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
        return result.stderr


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setattr("hearthwise.training.readers.zones.get_localzone_name", lambda: "UTC")
    return Files(tmp_path)
