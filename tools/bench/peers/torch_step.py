"""Prints PyTorch's median seconds per example for a training step, on one thread.

Its argument is the output of `facedir inspect general --format json`, whose pose network it copies.
"""

import json
import statistics
import sys
import time
from typing import Any

import torch

BATCH = 128


def build(structure: dict[str, Any]) -> Any:
    parts: list[Any] = []
    for layer in structure["layers"]:
        units, window = layer["units"], layer.get("window")
        if window:
            shape = (window["size"], window["stride"], window["border"])
            parts += [torch.nn.LazyConv2d(units, *shape), torch.nn.BatchNorm2d(units)]
        else:
            parts += [torch.nn.Flatten(), torch.nn.LazyLinear(units)]
            if layer["activation"] == "relu":
                parts.append(torch.nn.BatchNorm1d(units))
        if layer["activation"] == "relu":
            parts.append(torch.nn.ReLU(inplace=True))
    return torch.nn.Sequential(*parts)


def seconds_per_example(structure: dict[str, Any], layout: Any) -> float:
    height, width, channels = structure["input"]
    inputs = torch.randn(BATCH, channels, height, width)
    network = build(structure)
    targets = torch.randn_like(network(inputs))
    network, inputs = network.to(memory_format=layout), inputs.to(memory_format=layout)
    optimiser = torch.optim.AdamW(network.parameters())
    times = []
    for _ in range(15):
        start = time.perf_counter()
        optimiser.zero_grad()
        torch.nn.functional.mse_loss(network(inputs), targets).backward()
        optimiser.step()
        times.append(time.perf_counter() - start)
    return statistics.median(times) / BATCH


def main() -> None:
    torch.set_num_threads(1)
    structure = json.loads(sys.argv[1])["structure"]
    layouts = (torch.contiguous_format, torch.channels_last)
    print(min(seconds_per_example(structure, layout) for layout in layouts))


if __name__ == "__main__":
    main()
