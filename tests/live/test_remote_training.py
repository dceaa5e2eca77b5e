"""`hearthwise train URL --install` against a real Home Assistant. test_whole_path.py trains a network."""

import pytest
from typer.testing import CliRunner

from demo.home import furnish
from demo.set_up import set_up_hearthwise
from hearthwise.training.cli import app
from hearthwise.training.errors import UserError
from hearthwise.training.remote import download_history, upload_model


def test_one_command_installs_a_model_and_failures_change_nothing(tmp_path, monkeypatch):
    home = furnish(tmp_path, rooms=1, state_days=1)
    home.link_component()
    out = tmp_path / "trained.hearthwise"

    def train(token):
        monkeypatch.setenv("HEARTHWISE_TOKEN", token)
        result = CliRunner().invoke(
            app, ["train", home.url, "--effort", "none", "--out", str(out), "--install"]
        )
        assert token not in result.output
        return result

    with home:
        installed = next(tmp_path.rglob(".storage")).parent / "hearthwise" / "model.hearthwise"
        assert "isn't set up" in train(home.token).stderr
        set_up_hearthwise(home.client)

        for token in ("wrong.token", home.guest_token):
            refused = train(token)
            assert (refused.exit_code, refused.stderr.count("\n")) == (1, 1)
            assert "isn't an administrator's" in refused.stderr
            with pytest.raises(UserError, match="isn't an administrator's"):
                upload_model(home.url, bytes(5_000_000))
        assert not out.exists()
        assert not installed.exists()

        assert train(home.token).exit_code == 0
        assert installed.read_bytes() == out.read_bytes()
        assert home.client.ask("hearthwise.get_forecast")["forecast"]
        assert not any(home.token.encode() in path.read_bytes() for path in tmp_path.glob(f"{out.name}*"))

        with pytest.raises(UserError, match="damaged"):
            upload_model(home.url, out.read_bytes()[:-20])
        assert installed.read_bytes() == out.read_bytes()

        download = tmp_path / "home.hearthwise-history"
        download.write_bytes(download_history(home.url))
        assert CliRunner().invoke(app, ["forecast", str(out), str(download)]).stdout.count("\n") == 25
        assert [line for line in home.complaints() if "invalid authentication" not in line] == []
