"""Fetch history from a running Home Assistant, and install a model on it.

The token goes only to the address that the user gave: no redirect is followed, and no proxy is used.
"""

import json
import os
import re
import socket
import ssl
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from getpass import getpass
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection, IncompleteRead
from urllib.parse import urlsplit

from .errors import UserError

TOKEN_VARIABLE = "HEARTHWISE_TOKEN"
MOST_BYTES = 256 * 2**20
CONNECT_SECONDS = 10
ANSWER_SECONDS = 300

_WHERE_TOKENS_ARE = "Create one in Home Assistant under your profile, Security, Long-lived access tokens."


def is_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def origin(address: str) -> str:
    """Return the scheme, host and port. The rest may be any page of Home Assistant, or hold a secret."""
    try:
        parts = urlsplit(address)
        valid = parts.hostname and parts.hostname.encode("idna") and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"[\x00-\x20\x7f]", parts.netloc):
        raise UserError("The address isn't valid. It should look like http://homeassistant.local:8123.")
    if "@" in parts.netloc:
        raise UserError("Leave the user name and password out of the address. A token is used instead.")
    return f"{parts.scheme}://{parts.netloc}"


def download_history(address: str) -> bytes:
    """Return the bytes of a history archive."""
    return _request(origin(address), "GET", "history", None)


def upload_model(address: str, model: bytes) -> None:
    """Install a model file. Home Assistant keeps its last model unless it accepts the whole of this one."""
    server = origin(address)
    try:
        _request(server, "POST", "model", model)
    except UserError as error:
        raise UserError(f"{server}: {error}") from None


def _request(server: str, method: str, resource: str, body: bytes | None) -> bytes:
    kind = HTTPSConnection if server.startswith("https") else HTTPConnection
    with closing(kind(urlsplit(server).netloc, timeout=CONNECT_SECONDS)) as connection, _plain_reasons():
        if not (token := os.environ.get(TOKEN_VARIABLE, "").strip()):
            # A wrong address should show before the user goes looking for a token.
            connection.connect()
            connection.close()
            token = _ask_for_token(server)
        if not re.fullmatch(r"[!-~]+", token):
            raise UserError(f"the token has spaces or other stray characters. {_WHERE_TOKENS_ARE}")
        connection.connect()
        connection.sock.settimeout(ANSWER_SECONDS)
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/octet-stream"}
        try:
            connection.request(method, f"/api/hearthwise/{resource}", body, headers)
        except ConnectionError:
            # A server that refuses an upload may answer before it has read all of it.
            if body is None:
                raise
        with connection.getresponse() as response:
            answer = response.read(MOST_BYTES + 1)
            if response.status != HTTPStatus.OK:
                raise UserError(_refusal(response, answer).replace(token, "…"))
            if len(answer) > MOST_BYTES:
                raise UserError(f"its answer is larger than {MOST_BYTES >> 20} MB.")
            if response.length:
                raise IncompleteRead(b"")
            if "html" in response.getheader("Content-Type", ""):
                raise UserError("it answers with a web page, so this isn't Home Assistant. Check the port.")
            return answer


@cache
def _ask_for_token(server: str) -> str:
    prompt = f"Access token of an administrator of {server}: "
    try:
        token = getpass(prompt) if sys.stdin.isatty() else sys.stdin.readline()
    except EOFError:
        token = ""
    if not token.strip():
        raise UserError(f"an access token is needed; set {TOKEN_VARIABLE}. {_WHERE_TOKENS_ARE}")
    return token.strip()


@contextmanager
def _plain_reasons() -> Iterator[None]:
    try:
        yield
    except socket.gaierror:
        raise UserError("no such host is known. Check the name, or use the IP address.") from None
    except ConnectionRefusedError:
        raise UserError("nothing listens there. Check the port, which is usually 8123.") from None
    except ssl.SSLCertVerificationError as error:
        raise UserError(
            f"its certificate isn't trusted ({error.verify_message}). Use the name that is on the "
            "certificate, or set SSL_CERT_FILE to your own authority's."
        ) from None
    except ssl.SSLError:
        raise UserError("no secure connection could be made. Check whether it uses http://.") from None
    except TimeoutError:
        raise UserError("it didn't answer in time. Check the address and the network.") from None
    except (ConnectionError, HTTPException):
        raise UserError(
            "the connection dropped before the answer was complete. Try again, and check whether it uses "
            "http:// or https://."
        ) from None
    except OSError as error:
        raise UserError(f"it can't be reached ({error.strerror}).") from None


def _refusal(response: HTTPResponse, answer: bytes) -> str:
    if location := response.getheader("Location"):
        return f"it redirects to {location[:200]!r}. If that is your Home Assistant, give that address."
    if response.status == HTTPStatus.UNAUTHORIZED:
        return f"the token is wrong, or isn't an administrator's. {_WHERE_TOKENS_ARE}"
    try:
        message = str(json.loads(answer)["message"])
    except (ValueError, LookupError, TypeError, RecursionError):
        if response.status == HTTPStatus.NOT_FOUND:
            return "Hearthwise isn't set up there, or this isn't Home Assistant."
        if response.status == HTTPStatus.FORBIDDEN:
            return "access is forbidden. Home Assistant may have banned this computer after failed logins."
        return f"it answers with HTTP status {response.status}."
    return message[:500]
