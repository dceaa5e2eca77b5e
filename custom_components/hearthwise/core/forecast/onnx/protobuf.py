"""A strict reader of the protobuf wire format.

onnxruntime gets the same bytes after us, so whatever it might read differently is refused: fields
that we don't know, and a second value for a single field, which protobuf would merge with the first.
"""

from collections.abc import Mapping

from ..errors import ModelError, Refusal

MAX_FIELDS = 2048
"""In one message."""

_VARINT, _BYTES, _FIXED32 = 0, 2, 5


class Message:
    """One message's fields, by the names that `schema` gives their numbers."""

    def __init__(self, data: memoryview, what: str, schema: Mapping[int, str]) -> None:
        self._what = what
        self._fields: dict[str, list[int | memoryview | bytes]] = {}
        at = count = 0
        while at < len(data):
            if (count := count + 1) > MAX_FIELDS:
                raise ModelError(Refusal.OVERSIZED, f"an ONNX {what} has over {MAX_FIELDS} fields")
            key, at = _varint(data, at)
            value, at = _value(data, at, key & 7)
            if key >> 3 not in schema:
                raise ModelError(Refusal.UNSUPPORTED, f"field {key >> 3} of an ONNX {what}")
            self._fields.setdefault(schema[key >> 3], []).append(value)

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def number(self, name: str) -> int:
        return self._single(name, self._all(name, int), 0)

    def numbers(self, name: str) -> list[int]:
        return self._all(name, int)

    def blob(self, name: str) -> memoryview:
        return self._single(name, self.blobs(name), memoryview(b""))

    def blobs(self, name: str) -> list[memoryview]:
        return self._all(name, memoryview)

    def text(self, name: str) -> str:
        return self._single(name, self.texts(name), "")

    def texts(self, name: str) -> list[str]:
        # Latin-1 keeps different bytes different, and our own names are ASCII.
        return [str(blob, "latin-1") for blob in self.blobs(name)]

    def _all[T](self, name: str, kind: type[T]) -> list[T]:
        found = self._fields.get(name, [])
        values: list[T] = [value for value in found if isinstance(value, kind)]
        if len(values) < len(found):
            raise ModelError(Refusal.DAMAGED, f"the {name} of an ONNX {self._what} has the wrong type")
        return values

    def _single[T](self, name: str, values: list[T], default: T) -> T:
        if len(values) > 1:
            raise ModelError(Refusal.DAMAGED, f"an ONNX {self._what} has more than one {name}")
        return values[0] if values else default


def _value(data: memoryview, at: int, wire_type: int) -> tuple[int | memoryview | bytes, int]:
    if wire_type == _VARINT:
        return _varint(data, at)
    if wire_type == _FIXED32 and at + 4 <= len(data):
        return bytes(data[at : at + 4]), at + 4
    if wire_type == _BYTES:
        size, at = _varint(data, at)
        if 0 <= size <= len(data) - at:
            return data[at : at + size], at + size
    raise ModelError(Refusal.DAMAGED, "an ONNX graph is cut short or garbled")


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    """Return a signed 64-bit number, and the position after it."""
    value = 0
    for place, byte in enumerate(data[at : at + 10]):
        value |= (byte & 0x7F) << 7 * place
        if byte < 0x80 and value < 1 << 64:
            return value - (value >> 63 << 64), at + place + 1
    raise ModelError(Refusal.DAMAGED, "an ONNX graph is cut short or garbled")
