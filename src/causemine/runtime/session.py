"""The one place that imports ONNX Runtime, so that its telemetry is always off."""

import os
from pathlib import Path

from causemine.errors import ModelError, UsageError
from causemine.files import has_utf8_name

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import

import onnxruntime

PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
CUDA_ADVICE = "Replace onnxruntime with onnxruntime-gpu on a machine with an NVIDIA GPU, or use the cpu device"


def open_session(network: Path | bytes, device: str = "cpu", *, threads: int = 1) -> onnxruntime.InferenceSession:
    """Models keep to one thread and run texts side by side: it scales better, and cannot change a result."""
    provider = find_provider(device)
    if device == "cuda":
        onnxruntime.preload_dlls()  # CUDA's libraries, where pip installed them
    if isinstance(network, Path) and not has_utf8_name(network):
        network = network.read_bytes()  # only then, since a session keeps the bytes that it was given
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it plans per input shape, and every text has its own
    options.log_severity_level = 3
    # The fused add-and-normalise kernel is four times slower on a CPU than its two parts.
    session = onnxruntime.InferenceSession(
        network,
        options,
        providers=[provider],
        disabled_optimizers=["SkipLayerNormFusion"],
    )
    if provider not in session.get_providers():  # ONNX Runtime falls back to the CPU silently
        raise ModelError(f"the CUDA provider did not start. {CUDA_ADVICE}")
    session.disable_fallback()
    return session


def find_provider(device: str) -> str:
    if device not in PROVIDERS:
        raise UsageError(f"unknown device {device!r}; choose from {', '.join(PROVIDERS)}")
    if PROVIDERS[device] not in onnxruntime.get_available_providers():
        raise ModelError(f"this ONNX Runtime has no CUDA provider. {CUDA_ADVICE}")
    return PROVIDERS[device]
