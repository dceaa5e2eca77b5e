"""The client, against small servers on loopback."""

import json
import socket
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from typer.testing import CliRunner

from hearthwise.core.history.archive import dump_history
from hearthwise.core.history.series import History, Kind, Series
from hearthwise.training.cli import app
from hearthwise.training.errors import UserError
from hearthwise.training.remote import upload_model

from .samples import START, USE

TOKEN = "very.secret.token"
ARCHIVE = dump_history(History(int(START.timestamp()), "Europe/Oslo", {"energy": Series(Kind.ENERGY, USE)}))


@pytest.fixture
def serve(socket_enabled, monkeypatch):
    monkeypatch.setenv("HEARTHWISE_TOKEN", TOKEN)
    running = []

    def start(status=200, body=ARCHIVE, **headers):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                requests.append((self.command, self.path, self.headers["Authorization"], sent))
                if status:
                    self.send_response(status)
                    for name, value in ({"Content_Length": len(body)} | headers).items():
                        self.send_header(name.replace("_", "-"), value)
                    self.end_headers()
                    self.wfile.write(body)

            do_POST = do_GET  # noqa: N815

            def log_message(self, *_):
                pass

        server = HTTPServer(("127.0.0.1", 0), Handler)
        # A client that hangs up early would put this thread's traceback in the command's standard error.
        server.handle_error = lambda *_: None
        thread = Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        running.append((server, thread))
        return f"http://127.0.0.1:{server.server_port}", requests

    yield start
    for server, thread in running:
        server.shutdown()
        server.server_close()
        thread.join()


def inspect(address, **more):
    result = CliRunner().invoke(app, ["inspect", address, "--json"], **more)
    assert TOKEN not in result.output
    return result


def reason(address):
    result = inspect(address)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    return result.stderr


def test_history_is_fetched_from_any_page_of_home_assistant(serve):
    address, requests = serve()
    summary = json.loads(inspect(f"{address}/lovelace/0?auth={TOKEN}").stdout)
    assert (summary["time_zone"], summary["energy_kwh"]) == ("Europe/Oslo", pytest.approx(USE.sum()))
    assert requests == [("GET", "/api/hearthwise/history", f"Bearer {TOKEN}", b"")]


def test_token_is_asked_for_once(serve, monkeypatch):
    address, requests = serve()
    monkeypatch.delenv("HEARTHWISE_TOKEN")
    assert "set HEARTHWISE_TOKEN" in reason(address)
    assert inspect(address, input=f"{TOKEN}\n").exit_code == 0
    upload_model(address, b"model")
    assert requests[-1] == ("POST", "/api/hearthwise/model", f"Bearer {TOKEN}", b"model")


def test_token_reaches_neither_a_redirects_target_nor_a_proxy(serve, monkeypatch):
    elsewhere, seen_elsewhere = serve()
    address, _ = serve(307, b"", Location=elsewhere)
    monkeypatch.setenv("http_proxy", elsewhere)
    monkeypatch.setenv("no_proxy", "")
    assert f"redirects to '{elsewhere}'" in reason(address)
    assert seen_elsewhere == []


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"status": 401, "body": b""}, "token is wrong"),
        ({"status": 403, "body": b""}, "banned"),
        ({"status": 404, "body": b"Not Found"}, "isn't set up"),
        ({"status": 502, "body": b"[]"}, "status 502"),
        ({"status": 409, "body": json.dumps({"message": f"Not\nloaded {TOKEN}"}).encode()}, "Not loaded"),
        ({"status": None}, "connection dropped"),
        ({"body": ARCHIVE[:50], "Content_Length": len(ARCHIVE)}, "connection dropped"),
        ({"body": b"<html>", "Content_Type": "text/html"}, "web page"),
        ({"body": b"{}"}, "damaged"),
    ],
)
def test_failure_gets_a_one_line_reason(serve, answer, cause):
    assert cause in reason(serve(**answer)[0])


def test_wrong_addresses(serve, monkeypatch):
    address, requests = serve()
    assert "http://" in reason(address.replace("http", "https"))
    assert "user name" in reason(address.replace("//", f"//me:{TOKEN}@"))
    assert "isn't valid" in reason("http://127.0.0.1:port")
    assert requests == []
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{own.getsockname()[1]}"
        assert "nothing listens" in reason(address)
        own.listen()
        monkeypatch.setattr("hearthwise.training.remote.ANSWER_SECONDS", 0.05)
        assert "in time" in reason(address)


def test_mangled_token_is_not_sent_or_shown(serve, monkeypatch):
    address, requests = serve()
    monkeypatch.setenv("HEARTHWISE_TOKEN", f"{TOKEN}\nX-Other: 1")
    assert "stray characters" in reason(address)
    assert requests == []


def test_answer_past_the_limit_is_refused(serve, monkeypatch):
    monkeypatch.setattr("hearthwise.training.remote.MOST_BYTES", 10)
    assert "larger than" in reason(serve()[0])


def test_refused_model_gives_home_assistants_reason(serve):
    address, _ = serve(400, b'{"message": "The model is for another home."}')
    with pytest.raises(UserError, match="for another home"):
        upload_model(address, b"model")
