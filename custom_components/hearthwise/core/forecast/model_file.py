"""The model file: a zip archive of a JSON manifest and ONNX graphs. It is untrusted input."""

import io
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo
from zoneinfo import ZoneInfo

from ..history.series import WEATHER, Kind
from .errors import ModelError, Refusal
from .network_inputs import NetworkInputs
from .onnx import Network

__all__ = [
    "MAX_FILE_BYTES",
    "Model",
    "ModelError",
    "Refusal",
    "TargetModel",
    "model_bytes",
    "read_model",
    "write_model",
]

VERSION = 1
MAX_FILE_BYTES = 64 << 20
MAX_UNPACKED_BYTES = 128 << 20
MAX_MANIFEST_BYTES = 8 << 20
MAX_TARGETS = 1000
MAX_NODES_IN_ALL = 50_000

_FORMAT = "hearthwise-model"
_MANIFEST = "manifest.json"
_ZIP_ENTRY = b"PK\x01\x02"
_YEAR_3000 = 32_503_680_000
_LONGEST_TEXT = 300


@dataclass(frozen=True)
class TargetModel:
    """What training found for one target. Without a network, the habit model serves."""

    kind: Kind
    trained_until: int  # the end of the data that training saw
    network: Network | None = None
    inputs: NetworkInputs | None = None
    description: str = ""  # of the network, such as "LSTM 16"


@dataclass(frozen=True)
class Model:
    time_zone: str
    targets: Mapping[str, TargetModel]
    learning: Mapping[str, Any] = field(default_factory=dict)  # JSON that only training reads

    @property
    def needs(self) -> set[str]:
        """The targets, and all but weather that their networks read. Those do without what a home lacks."""
        read = {name for one in self.targets.values() if one.inputs for name in one.inputs.series}
        return self.targets.keys() | (read - set(WEATHER))


def model_bytes(model: Model) -> bytes:
    """Return the file's content, which is the same whenever the model is."""
    members, targets = {}, {}
    for index, (name, target) in enumerate(model.targets.items()):
        entry: dict[str, Any] = {"kind": target.kind, "trained_until": int(target.trained_until)}
        if target.network and target.inputs:
            graph = f"networks/{index}.onnx"
            members[graph] = target.network.data
            entry |= {"network": graph, "description": target.description, "inputs": target.inputs.to_json()}
        targets[name] = entry
    manifest = {
        "format": _FORMAT,
        "version": VERSION,
        "time_zone": model.time_zone,
        "targets": targets,
        "learning": model.learning,
    }
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in {_MANIFEST: json.dumps(manifest, allow_nan=False).encode(), **members}.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return content.getvalue()


def write_model(model: Model, path: Path) -> None:
    """Replace the file in one step, and only with a model that can be read back."""
    data = model_bytes(model)
    read_model(data)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def read_model(source: bytes | Path) -> Model:
    """Raise ModelError for whatever is wrong with the content, and OSError if a path can't be read."""
    if isinstance(source, Path):
        with source.open("rb") as file:
            source = file.read(MAX_FILE_BYTES + 1)
    members = _unpack(source)
    try:
        return _model(json.loads(members[_MANIFEST]), members)
    except KeyError as error:
        raise ModelError(Refusal.DAMAGED, f"{error} is missing") from error
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise ModelError(Refusal.DAMAGED, f"its manifest is not valid ({error})") from error


def _unpack(data: bytes) -> dict[str, bytes]:
    if len(data) > MAX_FILE_BYTES:
        raise ModelError(Refusal.OVERSIZED, f"it is larger than {MAX_FILE_BYTES >> 20} MB")
    # Counted before ZipFile reads the directory, which would take seconds for a million entries.
    if data.count(_ZIP_ENTRY) > 2 * MAX_TARGETS:
        raise ModelError(Refusal.OVERSIZED, f"it has over {MAX_TARGETS} networks")
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            entries = archive.infolist()
            _check_entries(entries)
            # With a size, `read` stops unpacking there, whatever the entry really holds.
            return {entry.filename: archive.open(entry).read(entry.file_size + 1) for entry in entries}
    except (BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError) as error:
        raise ModelError(Refusal.DAMAGED, "it is not a Hearthwise model, or only part of one") from error


def _check_entries(entries: list[ZipInfo]) -> None:
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
        raise ModelError(Refusal.UNSUPPORTED, "its compression method")
    if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
        raise ModelError(Refusal.OVERSIZED, f"it unpacks to over {MAX_UNPACKED_BYTES >> 20} MB")
    if any(entry.filename == _MANIFEST and entry.file_size > MAX_MANIFEST_BYTES for entry in entries):
        raise ModelError(Refusal.OVERSIZED, f"its manifest is larger than {MAX_MANIFEST_BYTES >> 20} MB")


def _model(manifest: object, members: dict[str, bytes]) -> Model:
    if not isinstance(manifest, dict) or manifest.get("format") != _FORMAT:
        raise ModelError(Refusal.DAMAGED, "it is not a Hearthwise model")
    if (version := _field(manifest, "version", int)) > VERSION:
        raise ModelError(Refusal.NEWER, f"it has format {version}, and this release reads up to {VERSION}")
    if version < 1:
        raise ValueError(f"there is no format {version}")
    time_zone = _field(manifest, "time_zone", str)
    try:
        ZoneInfo(time_zone)
    except (KeyError, ValueError, OSError) as error:
        raise ModelError(Refusal.UNSUPPORTED, f"the time zone {time_zone!r}") from error

    entries = _field(manifest, "targets", dict)
    if not entries:
        raise ValueError("it has no targets")
    if len(entries) > MAX_TARGETS:
        raise ModelError(Refusal.OVERSIZED, f"it has over {MAX_TARGETS} targets")
    targets, nodes = {}, 0
    for name in entries:
        targets[name] = target = _target(_field(entries, name, dict), members)
        if (nodes := nodes + (target.network.nodes if target.network else 0)) > MAX_NODES_IN_ALL:
            raise ModelError(Refusal.OVERSIZED, f"its networks have over {MAX_NODES_IN_ALL:,} nodes in all")
    return Model(time_zone, targets, _field(manifest, "learning", dict))


def _target(entry: dict[str, Any], members: dict[str, bytes]) -> TargetModel:
    if (name := _field(entry, "kind", str)) not in Kind or not (kind := Kind(name)).is_target:
        raise ModelError(Refusal.UNSUPPORTED, f"a target of the kind {name!r}")
    if not 0 <= (trained_until := _field(entry, "trained_until", int)) < _YEAR_3000:
        raise ValueError("'trained_until' is not a time")
    if "network" not in entry:
        return TargetModel(kind, trained_until)
    inputs = NetworkInputs.from_json(_field(entry, "inputs", dict))
    # Each graph is taken once, so that a small file can't multiply it.
    network = Network(members.pop(_field(entry, "network", str)))
    if (network.input_shapes, network.output_shape) != (inputs.input_shapes, inputs.output_shape):
        raise ModelError(Refusal.DAMAGED, "a network does not fit the inputs that the manifest lists")
    return TargetModel(kind, trained_until, network, inputs, _field(entry, "description", str))


def _field[T](entry: dict[str, Any], key: str, kind: type[T]) -> T:
    value = entry[key]
    if type(value) is not kind:
        raise TypeError(f"{key!r} is not a {kind.__name__}")
    if len(key) > _LONGEST_TEXT or (isinstance(value, str) and len(value) > _LONGEST_TEXT):
        raise ValueError(f"a name is longer than {_LONGEST_TEXT} characters")
    return value
