"""Prints PyTorch's median seconds per example for a training step, on one thread.

Its argument is the output of `facedir inspect general --format json`, whose pose network it copies.
It takes the fastest of both memory layouts, in floats and in mixed precision.
"""

import itertools
import json
import statistics
import sys
import time
from typing import Any

import torch

BATCH = 128


class Graph(torch.nn.Module):  # type: ignore[misc]
    """The same layers and skip connections, with batch normalisation after each hidden one."""

    def __init__(self, layers: list[dict[str, Any]]) -> None:
        super().__init__()
        self.layers = layers
        self.sums = torch.nn.ModuleList(self.weighted_sum(layer) for layer in layers)

    @staticmethod
    def weighted_sum(layer: dict[str, Any]) -> Any:
        units, window = layer["units"], layer.get("window")
        is_hidden = layer["activation"] == "relu"
        if window:
            shape = (window["size"], window["stride"], window["border"])
            convolution = torch.nn.LazyConv2d(units, *shape, bias=False)
            return torch.nn.Sequential(convolution, torch.nn.BatchNorm2d(units))
        parts = [torch.nn.Flatten(), torch.nn.LazyLinear(units, bias=not is_hidden)]
        norm = torch.nn.BatchNorm1d(units) if is_hidden else torch.nn.Identity()
        return torch.nn.Sequential(*parts, norm)

    def forward(self, inputs: Any) -> Any:
        values = {"input": inputs}
        for layer, weighted_sum in zip(self.layers, self.sums, strict=True):
            net = weighted_sum(values[layer["inputs"][0]])
            for shortcut in layer["inputs"][1:]:
                net += values[shortcut]
            values[layer["name"]] = net.relu_() if layer["activation"] == "relu" else net
        return net


def seconds_per_example(structure: dict[str, Any], layout: Any, mixed: bool) -> float:
    height, width, channels = structure["input"]
    inputs = torch.randn(BATCH, channels, height, width)
    network = Graph(structure["layers"])
    targets = torch.randn_like(network(inputs))
    network, inputs = network.to(memory_format=layout), inputs.to(memory_format=layout)
    optimiser = torch.optim.AdamW(network.parameters(), fused=True)
    times = []
    for _ in range(15):
        start = time.perf_counter()
        optimiser.zero_grad()
        with torch.autocast("cpu", dtype=torch.bfloat16, enabled=mixed):
            outputs = network(inputs)
        torch.nn.functional.mse_loss(outputs.float(), targets).backward()
        optimiser.step()
        times.append(time.perf_counter() - start)
    return statistics.median(times) / BATCH


def main() -> None:
    torch.set_num_threads(1)
    structure = json.loads(sys.argv[1])["structure"]
    layouts = (torch.contiguous_format, torch.channels_last)
    settings = itertools.product(layouts, (False, True))
    print(min(seconds_per_example(structure, *setting) for setting in settings))


if __name__ == "__main__":
    main()
