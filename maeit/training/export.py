"""Writes trained networks as ONNX files with half-precision weights."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from maeit.files import atomic


class FromImage(nn.Module):
    """Takes pictures as they are decoded: height x width x RGB, in bytes."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> Tensor:
        return self.network(image.permute(0, 3, 1, 2).float())


def export(network: nn.Module, path: Path, examples: dict[str, Tensor], free_axes: list[int]) -> None:
    raw = io.BytesIO()
    torch.onnx.export(
        network.cpu().eval(),
        tuple(examples.values()),
        raw,
        input_names=list(examples),
        dynamic_axes={name: {axis: f"{name}_{axis}" for axis in free_axes} for name in examples},
        opset_version=18,
        dynamo=False,
    )
    model, casts = onnx.load_from_string(raw.getvalue()), []
    for weight in model.graph.initializer:
        values = numpy_helper.to_array(weight)
        if values.dtype == np.float32 and values.ndim > 1 and np.abs(values).max() < np.finfo(np.float16).max:
            casts.append(helper.make_node("Cast", [f"{weight.name}.half"], [weight.name], to=onnx.TensorProto.FLOAT))
            weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{weight.name}.half"))
    model.graph.output[0].type.tensor_type.ClearField("shape")  # the tracer takes the example's for the only one
    nodes = [*casts, *model.graph.node]
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    with atomic(path) as draft:
        onnx.save(model, draft)
