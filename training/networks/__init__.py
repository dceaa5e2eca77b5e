"""The four types of network, their trainer and their export to ONNX."""
