import io
import json
import os
import struct
from contextlib import suppress
from dataclasses import replace
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np
import pytest

from hearthwise.core.forecast import model_file
from hearthwise.core.forecast.forecaster import Forecaster
from hearthwise.core.forecast.model_file import (
    ModelError,
    Refusal,
    TargetModel,
    model_bytes,
    read_model,
    write_model,
)
from hearthwise.core.forecast.network_inputs import Encoding, Feature
from hearthwise.core.history.series import ENERGY, History, Kind, Series
from tests.core.graphs import energy_model, mutate

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1000"))
MANIFEST = "manifest.json"


@pytest.fixture
def model():
    energy = energy_model(
        "Europe/Berlin", 1_800_000_000, (Feature("temperature", Encoding.NUMBER, 10.0, 5.0),), bias=0.1
    )
    return replace(energy, targets={**energy.targets, "light.küche": TargetModel(Kind.LIGHT, 5)})


def unpack(model):
    with ZipFile(io.BytesIO(model_bytes(model))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(members, method=ZIP_DEFLATED):
    content = io.BytesIO()
    with ZipFile(content, "w", method, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def edited(model, path, value):
    members = unpack(model)
    entry = manifest = json.loads(members[MANIFEST])
    for key in path[:-1]:
        entry = entry[key]
    entry[path[-1]] = value
    return pack(members | {MANIFEST: json.dumps(manifest)})


def refusal(data):
    with pytest.raises(ModelError) as caught:
        read_model(data)
    assert caught.value.detail in str(caught.value)
    assert caught.value.detail.isprintable()
    return caught.value.reason


def test_a_model_comes_back_as_it_was_written(model, tmp_path):
    write_model(model, path := tmp_path / "home.hearthwise")
    assert read_model(path) == model
    assert model_bytes(read_model(path)) == path.read_bytes()
    assert list(tmp_path.iterdir()) == [path]


def test_a_model_lists_the_series_that_it_needs_of_a_home():
    features = Feature("temperature", Encoding.NUMBER, 0, 1), Feature("sensor.oven", Encoding.LAGGED, 0, 1)
    assert energy_model("UTC", 0, features).needs == {ENERGY, "sensor.oven"}


def test_a_model_that_could_not_be_read_back_leaves_the_old_file(model, tmp_path):
    write_model(model, path := tmp_path / "home.hearthwise")
    with pytest.raises(ModelError):
        write_model(replace(model, time_zone="Mars/Olympus"), path)
    assert read_model(path) == model


def test_a_missing_folder_is_reported_with_the_name_that_was_asked_for(model, tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        write_model(model, path := tmp_path / "nowhere" / "home.hearthwise")
    assert caught.value.filename == str(path)


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        (["version"], 2, Refusal.NEWER),
        (["version"], 0, Refusal.DAMAGED),
        (["version"], "1", Refusal.DAMAGED),
        (["format"], "spreadsheet", Refusal.DAMAGED),
        (["time_zone"], "../zones", Refusal.UNSUPPORTED),
        (["time_zone"], "Europe", Refusal.UNSUPPORTED),
        (["targets"], {}, Refusal.DAMAGED),
        (["targets"], {str(n): {} for n in range(1001)}, Refusal.OVERSIZED),
        (["targets", "x" * 400], {"kind": "light", "trained_until": 0}, Refusal.DAMAGED),
        (["targets", ENERGY, "kind"], "weather", Refusal.UNSUPPORTED),
        (["targets", ENERGY, "kind"], "gas\n", Refusal.UNSUPPORTED),
        (["targets", ENERGY, "trained_until"], 10**30, Refusal.DAMAGED),
        (["targets", ENERGY, "network"], "../other.onnx", Refusal.DAMAGED),
        (["targets", ENERGY, "inputs", "features"], [], Refusal.DAMAGED),
        (["targets", ENERGY, "inputs", "typical_error"], float("nan"), Refusal.DAMAGED),
    ],
)
def test_a_wrong_manifest_is_refused_with_the_reason(model, path, value, reason):
    assert refusal(edited(model, path, value)) is reason


def test_fields_that_a_later_release_adds_are_passed_over(model):
    assert read_model(edited(model, ["comment"], "new")) == model


@pytest.mark.parametrize(
    "data",
    [b"", b"time,energy\n", pack({"a.txt": "a"}), pack({MANIFEST: "[]"}), pack({MANIFEST: "[" * 500_000})],
    ids=["empty", "table", "another zip", "another manifest", "deep nesting"],
)
def test_another_kind_of_file_is_refused(data):
    assert refusal(data) is Refusal.DAMAGED


def test_a_cut_off_download_is_refused(model):
    data = model_bytes(model)
    assert {refusal(data[:length]) for length in range(0, len(data), 7)} == {Refusal.DAMAGED}


def test_files_past_a_limit_are_refused(model, tmp_path):
    with (large := tmp_path / "large").open("wb") as file:
        file.truncate(1 << 30)
    members = unpack(model)
    for data in (
        large,
        pack(members | {"padding": bytes(model_file.MAX_UNPACKED_BYTES)}),
        pack(members | {MANIFEST: members[MANIFEST].ljust(model_file.MAX_MANIFEST_BYTES + 1)}),
        pack(members | {str(n): "" for n in range(2001)}),
    ):
        assert refusal(data) is Refusal.OVERSIZED


def test_networks_that_are_too_much_together_are_refused(model, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_NODES_IN_ALL", 5)
    many = replace(model, targets=dict.fromkeys("abc", model.targets[ENERGY]))
    assert refusal(model_bytes(many)) is Refusal.OVERSIZED


def test_an_entry_that_understates_its_size_is_not_unpacked():
    data = bytearray(pack({MANIFEST: bytes(10 << 20)}))
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, 100)
    assert refusal(bytes(data)) is Refusal.DAMAGED


def test_compression_that_cannot_be_bounded_is_refused(model):
    assert refusal(pack(unpack(model), ZIP_BZIP2)) is Refusal.UNSUPPORTED


@pytest.mark.parametrize("method", [ZIP_DEFLATED, ZIP_STORED])
def test_a_corrupted_file_is_refused_or_unchanged(model, method):
    rng, data = np.random.default_rng(method), pack(unpack(model), method)
    for _ in range(ROUNDS):
        with suppress(ModelError):
            assert read_model(mutate(data, rng)) == model


def paths(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield (*path, key)
        yield from paths(child, (*path, key))


def test_any_value_anywhere_in_the_manifest_is_refused_or_forecasts(model):
    history = History(1_800_000_000, "UTC", {ENERGY: Series(Kind.ENERGY, np.ones(30))})
    odd = [
        None,
        True,
        -1,
        1e-9,
        1e15,
        10**400,
        float("inf"),
        "",
        "\0",
        "\ud800",
        "energy",
        [],
        [[]],
        {},
        {"": 0},
    ]
    for path in paths(json.loads(unpack(model)[MANIFEST])):
        for value in odd:
            with suppress(ModelError):
                read = read_model(edited(model, path, value))
                if read.targets != model.targets:
                    assert np.isfinite(
                        Forecaster(read).forecast(history, ENERGY, history.start + 30 * 3600).high
                    ).all()
