"""Many small networks (1 → 12 → 12 → 1, tanh), trained side by side with Adam.

A network is one row of PARAMETERS numbers. Each layer is an (inputs + 1) × outputs matrix whose last row is the bias.
At this size the cost is NumPy's overhead per call, so every buffer is made once and written in place.
"""

from collections.abc import Callable
from itertools import accumulate, pairwise

import numpy as np

from .arrays import Floats, Integers, Progress, no_progress
from .streams import index_below, normal

WIDTH = 12
LAYERS = ((1, WIDTH), (WIDTH, WIDTH), (WIDTH, 1))
_EDGES = (0, *accumulate((inputs + 1) * outputs for inputs, outputs in LAYERS))
PARAMETERS = _EDGES[-1]
EPOCHS = 600
BATCH = 64
RATE, BETA_1, BETA_2, EPSILON = 0.02, 0.9, 0.999, 1e-8


def _layers(networks: Floats) -> list[Floats]:
    """Views of (networks, PARAMETERS) as one (networks, inputs + 1, outputs) array a layer."""
    return [
        networks[:, start:end].reshape(len(networks), inputs + 1, outputs)
        for (start, end), (inputs, outputs) in zip(pairwise(_EDGES), LAYERS, strict=True)
    ]


def _cosine(turns: Floats) -> Floats:
    """cos(2π·turns), just so: training amplifies a change in a weight's last bit, and answer keys would move."""
    return 2 / (1 + np.tan(np.pi * turns) ** 2) - 1


def initial(streams: Integers) -> Floats:
    """One untrained network for each stream."""
    networks, used = np.zeros((len(streams), PARAMETERS)), 0
    for layer, (inputs, outputs) in zip(_layers(networks), LAYERS, strict=True):
        draws = 1 + 2 * (used + np.arange(inputs * outputs).reshape(inputs, outputs))
        layer[:, :-1] = np.sqrt(2 / (inputs + outputs)) * normal(streams[:, None, None], draws, _cosine)
        used += inputs * outputs
    return networks


class Pass:
    """Forward and backward passes of `networks`, which may change in place, over `rows` inputs each."""

    def __init__(self, networks: Floats, rows: int) -> None:
        count = len(networks)
        self.gradient = np.empty_like(networks)
        self._weights, self._gradients = _layers(networks), _layers(self.gradient)
        self._forward = [weights.mT for weights in self._weights]
        # Units run along the second axis, and the last one is fixed at 1 to carry the bias.
        self._input = np.ones((count, 2, rows))
        self._hidden = np.ones((2, count, WIDTH + 1, rows))
        self._slopes = np.empty_like(self._hidden)
        self._output = np.empty((count, 1, rows))
        self._blame = np.empty_like(self._hidden[0])
        self.inputs = self._input[:, 0]
        self.forward, self.backward = self._bind()

    def _bind(self) -> tuple[Callable[[], Floats], Callable[[Floats], Floats]]:
        """Make every view once, outside the training loop."""
        source, hidden, slopes, output, blame = self._input, self._hidden, self._slopes, self._output, self._blame
        (first, second), (first_slope, second_slope) = hidden, slopes
        first_units, second_units = first[:, :-1], second[:, :-1]
        first_blame, second_blame = first_slope[:, :-1].mT, second_slope[:, :-1]
        second_blame_by_row, error_by_row, flat_output = second_blame.mT, output.mT, output[:, 0]
        into_first, into_second, into_output = self._forward
        _, second_weights, output_weights = self._weights
        first_gradient, second_gradient, output_gradient = self._gradients
        gradient, scale, matmul, multiply = self.gradient, 2 / output.shape[-1], np.matmul, np.multiply

        def forward() -> Floats:
            np.tanh(matmul(into_first, source, first_units), first_units)
            np.tanh(matmul(into_second, first, second_units), second_units)
            matmul(into_output, second, output)
            return flat_output

        def backward(targets: Floats) -> Floats:
            """The gradient of each network's mean squared error."""
            np.subtract(forward(), targets, flat_output)
            multiply(output, scale, output)
            np.subtract(1.0, np.square(hidden, slopes), slopes)
            matmul(second, error_by_row, output_gradient)
            multiply(second_slope, multiply(output_weights, output, blame), second_slope)
            matmul(first, second_blame_by_row, second_gradient)
            multiply(first_slope, matmul(second_weights, second_blame, blame), first_slope)
            matmul(source, first_blame, first_gradient)
            return gradient

        return forward, backward


def predict(networks: Floats, inputs: Floats) -> Floats:
    """Outputs with shape (networks, inputs)."""
    run = Pass(networks, inputs.shape[-1])
    run.inputs[:] = inputs
    return run.forward()


def _adam(networks: Floats) -> Callable[[Floats], None]:
    """An Adam optimiser's step function. Its running sums omit the factors (1 − β), which the step puts back."""
    momentum, energy, scratch = (np.zeros_like(networks) for _ in range(3))
    steps = 0

    def step(gradient: Floats) -> None:
        nonlocal steps
        steps += 1
        np.add(np.multiply(momentum, BETA_1, momentum), gradient, momentum)
        np.add(np.multiply(energy, BETA_2, energy), np.square(gradient, gradient), energy)
        energy_scale = ((1 - BETA_2) / (1 - BETA_2**steps)) ** 0.5
        np.add(np.sqrt(energy, scratch), EPSILON / energy_scale, scratch)
        np.divide(momentum, scratch, scratch)
        np.multiply(scratch, RATE * (1 - BETA_1) / (1 - BETA_1**steps) / energy_scale, scratch)
        np.subtract(networks, scratch, networks)

    return step


def _shuffles(streams: Integers, rows: int) -> Integers:
    """Each epoch's Fisher–Yates shuffle of the places, with shape (EPOCHS, streams, rows)."""
    order = np.tile(np.arange(rows), (EPOCHS, len(streams), 1))
    epoch, stream = np.ogrid[:EPOCHS, : len(streams)]
    for swap, place in enumerate(range(rows - 1, 0, -1), start=1):
        other = index_below(place + 1, streams[stream], epoch * (rows - 1) + swap)
        order[epoch, stream, other], order[..., place] = order[..., place].copy(), order[epoch, stream, other]
    return order


def train(
    networks: Floats, inputs: Floats, targets: Floats, shuffle_streams: Integers, progress: Progress = no_progress
) -> None:
    """Train each network, in place, on its own row of `inputs` and `targets`."""
    rows, step = inputs.shape[1], _adam(networks)
    batches = [
        (slice(start, start + BATCH), Pass(networks, min(BATCH, rows - start))) for start in range(0, rows, BATCH)
    ]
    if len(batches) == 1:
        run = batches[0][1]
        run.inputs[:] = inputs
        for epoch in range(EPOCHS):
            if epoch % 50 == 0:
                progress(epoch / EPOCHS)
            step(run.backward(targets))
        return

    streams, stream_of_network = np.unique(shuffle_streams, return_inverse=True)
    row_starts = rows * np.arange(len(networks))[:, None]
    for epoch, shuffle in enumerate(_shuffles(streams, rows)):
        progress(epoch / EPOCHS)
        order = shuffle[stream_of_network] + row_starts
        inputs, targets = inputs.take(order), targets.take(order)
        for batch, run in batches:
            run.inputs[:] = inputs[:, batch]
            step(run.backward(targets[:, batch]))
