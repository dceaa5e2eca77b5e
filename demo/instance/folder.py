"""Write the configuration of a Home Assistant that is past onboarding and calls nobody."""

import json
import secrets
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import jwt

_TOKEN_LIFETIME = 365 * 86400


def write_store(folder: Path, key: str, data: object, version: int = 1) -> None:
    store = folder / ".storage" / key
    store.parent.mkdir(parents=True, exist_ok=True)
    store.write_text(json.dumps({"version": version, "key": key, "data": data}))


def write_server(folder: Path, port: int) -> None:
    # Not `http:` in YAML, which Home Assistant takes back after five minutes.
    write_store(folder, "http", {"server_host": ["127.0.0.1"], "server_port": port})
    write_store(folder, "core.network", {"configured_adapters": ["lo", "lo0"]})
    # Onboarding would start integrations that call the internet.
    write_store(folder, "onboarding", {"done": ["user", "core_config", "analytics", "integration"]}, 4)
    # So would the Marketplace, unless it finds itself disabled.
    marketplace = {"domain": "marketplace", "title": "Marketplace", "source": "system", "disabled_by": "user"}
    entries = [{"entry_id": "marketplace", "version": 1, "data": {}, **marketplace}]
    write_store(folder, "core.config_entries", {"entries": entries})


def write_users(folder: Path) -> tuple[str, str]:
    """Create the owner and a user who is no administrator. Return their access tokens."""
    users: list[dict[str, Any]] = []
    refresh_tokens: list[dict[str, Any]] = []
    access_tokens = []
    for name, group in (("owner", "system-admin"), ("guest", "system-users")):
        users.append(
            {
                "id": name,
                "name": name.title(),
                "group_ids": [group],
                "is_owner": name == "owner",
                "is_active": True,
                "system_generated": False,
            }
        )
        key = secrets.token_hex(64)
        refresh_tokens.append(
            {
                "id": name,
                "user_id": name,
                "client_id": None,
                "client_name": "Hearthwise",
                "token_type": "long_lived_access_token",
                "created_at": datetime.now(UTC).isoformat(),
                "access_token_expiration": _TOKEN_LIFETIME,
                "token": secrets.token_hex(64),
                "jwt_key": key,
            }
        )
        now = int(time.time())
        access_tokens.append(jwt.encode({"iss": name, "iat": now, "exp": now + _TOKEN_LIFETIME}, key))
        # Show times as the home keeps them, wherever the browser is.
        locale = {"time_zone": "server", "time_format": "24", "first_weekday": "monday"}
        write_store(folder, f"frontend.user_data_{name}", {"language": locale})
    groups = [{"id": user["group_ids"][0]} for user in users]
    data = {"users": users, "groups": groups, "credentials": [], "refresh_tokens": refresh_tokens}
    write_store(folder, "auth", data)
    return access_tokens[0], access_tokens[1]


def write_entrance(folder: Path, token: str) -> str:
    """Write a page that signs a browser in and goes on to its fragment. Return its secret path."""
    page = folder / "www" / f"{secrets.token_hex(12)}.html"
    page.parent.mkdir(exist_ok=True)
    page.write_text(
        f"""<!doctype html><title>Signing in</title><script>
localStorage.hassTokens = JSON.stringify({{
  access_token: "{token}", hassUrl: location.origin, clientId: null, expires: Date.now() + 1e10,
}});
location.replace(location.origin + "/" + location.hash.slice(1));
</script>"""
    )
    return f"/local/{page.name}"
