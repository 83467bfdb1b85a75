"""A `Network` in PyTorch."""

from typing import Any

import numpy as np
import torch


class SparseLayer(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, weights: Any, biases: Any) -> None:
        super().__init__()
        entries = weights.tocoo()
        self.register_buffer("targets", torch.from_numpy(entries.row.astype(np.int64)))
        self.register_buffer("sources", torch.from_numpy(entries.col.astype(np.int64)))
        self.weight, self.bias = (
            torch.nn.Parameter(torch.tensor(values)[:, None]) for values in (entries.data, biases)
        )

    def forward(self, values: Any) -> Any:
        zero = values.new_zeros(len(self.bias), values.shape[1])
        return zero.index_add(0, self.targets, self.weight * values[self.sources]) + self.bias


class SparseNetwork(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, network: Any) -> None:
        super().__init__()
        layers = network.layers()
        self.rows, self.inputs = [rows for rows, _, _ in layers], int(network.widths[0])
        self.layers = torch.nn.ModuleList(SparseLayer(weights, biases) for _, weights, biases in layers)

    def forward(self, x: Any) -> Any:
        values = self.layers[0].bias.new_zeros(int(self.rows[-1].start), len(x))
        values[: self.inputs] = x.T
        for rows, layer in zip(self.rows[:-1], self.layers, strict=False):
            values[rows] = torch.relu(layer(values))
        return self.layers[-1](values).T
