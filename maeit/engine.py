"""Runs the shipped networks with ONNX Runtime."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from maeit.arrays import Array
from maeit.errors import InputError
from maeit.parallel import usable_cores

_GPUS = ("CUDAExecutionProvider", "DmlExecutionProvider")


def weights_folder() -> Path:
    """The folder that `MAEIT_WEIGHTS` names, or the shipped one."""
    return Path(os.environ.get("MAEIT_WEIGHTS") or _shipped())


def network_file(name: str) -> Path:
    """A folder of one's own weights need hold only the networks that were trained anew."""
    own = weights_folder() / f"{name}.onnx"
    return own if own.is_file() or not any(own.parent.glob("*.onnx")) else _shipped() / own.name


@cache
def _shipped() -> Path:
    """In the package, or beside it in a checkout."""
    package = Path(__file__).parent
    return package / "weights" if (package / "weights").is_dir() else package.parent / "weights"


def run(network: str | Path, *inputs: Array) -> Array:
    """The answer, for one sample, of a shipped network by its name, or of any by its path."""
    session, names = _session(network_file(network) if isinstance(network, str) else network)
    return session.run(None, {name: value[None] for name, value in zip(names, inputs, strict=True)})[0][0]


def metadata(network: Path) -> dict[str, str]:
    return dict(_session(network)[0].get_modelmeta().custom_metadata_map)


@cache
def _session(path: Path) -> tuple[Any, list[str]]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; without it the runtime reports usage
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    if not path.is_file():
        raise InputError(f"the network {path} is missing: install maeit again, or correct MAEIT_WEIGHTS")
    options = onnxruntime.SessionOptions()
    # Half the cores are left for decoding, and networks this small gain nothing past four.
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(wanted) if wanted.isdecimal() else min(max(usable_cores() // 2, 1), 4)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    providers = [gpu for gpu in _GPUS if gpu in onnxruntime.get_available_providers()]
    session = onnxruntime.InferenceSession(path, options, [*providers, "CPUExecutionProvider"])
    return session, [value.name for value in session.get_inputs()]
