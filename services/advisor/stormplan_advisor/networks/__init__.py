"""Pretrained encoders on ONNX Runtime."""
