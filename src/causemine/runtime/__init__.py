"""Runs model folders: manifests, tokenising, ONNX sessions and span decoding."""
