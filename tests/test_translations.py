"""Every language has every text, and everything that a user sees has a text."""

import json
import re
from pathlib import Path

import pytest
import yaml

COMPONENT = Path(__file__).parents[1] / "custom_components/hearthwise"


def load(name):
    return json.loads((COMPONENT / name).read_text())


def placeholders(texts):
    if isinstance(texts, dict):
        return {key: placeholders(value) for key, value in texts.items()}
    return sorted(re.findall(r"`?\{\w+\}`?", texts))


@pytest.mark.parametrize("language", ["de", "fr", "nl"])
def test_a_translation_has_the_same_texts_and_placeholders(language):
    assert placeholders(load(f"translations/{language}.json")) == placeholders(load("translations/en.json"))


def test_every_action_and_field_has_a_text_and_an_icon():
    actions = yaml.safe_load((COMPONENT / "services.yaml").read_text())
    texts = load("translations/en.json")["services"]

    assert actions.keys() == texts.keys() == load("icons.json")["services"].keys()
    for name, action in actions.items():
        assert action.get("fields", {}).keys() == texts[name].get("fields", {}).keys()


def test_every_key_in_the_code_has_a_text():
    english = load("translations/en.json")
    known = {*english["exceptions"], *english["issues"]}.union(*english["entity"].values())
    pattern = r'(?:translation_key=|set_issue\(\s*[\w.]+,\s*|refusal\()"(\w+)"'

    used = {key for path in COMPONENT.rglob("*.py") for key in re.findall(pattern, path.read_text())}

    assert len(used) > 20
    assert not used - known
