"""Repairs."""

from collections.abc import Mapping

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from ..const import DOMAIN


def for_code_spans(placeholders: Mapping[str, str]) -> dict[str, str]:
    """Dialogs render Markdown. Our texts put names in code spans, which the names must not be able to end."""
    return {key: " ".join(value.replace("`", "'").split()) for key, value in placeholders.items()}


@callback
def set_issue(
    hass: HomeAssistant,
    key: str,
    placeholders: dict[str, str] | None,
    *,
    subject: str | None = None,
    severity: ir.IssueSeverity = ir.IssueSeverity.WARNING,
    until_dismissed: bool = False,
) -> None:
    """Raise the repair with this translation key, or clear it where `placeholders` is None."""
    issue_id = key if subject is None else f"{key}_{subject}"
    if placeholders is None:
        ir.async_delete_issue(hass, DOMAIN, issue_id)
        return
    ir.async_create_issue(
        hass,
        DOMAIN,
        issue_id,
        is_fixable=until_dismissed,
        is_persistent=until_dismissed,
        severity=severity,
        translation_key=key,
        translation_placeholders=for_code_spans(placeholders),
    )


@callback
def clear_issues(hass: HomeAssistant, *, undismissed_too: bool) -> None:
    """Clear our repairs. Those that still apply after a reload come back by themselves."""
    for (domain, issue_id), issue in list(ir.async_get(hass).issues.items()):
        if domain == DOMAIN and (undismissed_too or not (issue.is_persistent or issue.dismissed_version)):
            ir.async_delete_issue(hass, DOMAIN, issue_id)
