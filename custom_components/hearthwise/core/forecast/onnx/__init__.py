"""Read and run the ONNX graphs that training exports, without the onnx or protobuf packages."""

from .network import Engine, Network

__all__ = ["Engine", "Network"]
