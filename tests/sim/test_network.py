from itertools import count

import numpy as np
import pytest
from nudgelab.sim import network
from nudgelab.sim.streams import normal, uniform
from numpy.testing import assert_allclose


def unpack(parameters):
    w1, b1, w2, b2, w3, b3 = np.split(parameters, [12, 24, 168, 180, 192])
    return w1, b1, w2.reshape(12, 12), b2, w3, b3


def layers_of(parameters, inputs):
    w1, b1, w2, b2, w3, b3 = unpack(parameters)
    first = np.tanh(np.outer(inputs, w1) + b1)
    second = np.tanh(first @ w2 + b2)
    return first, second, second @ w3 + b3


def gradient_of(parameters, inputs, targets):
    _, _, w2, _, w3, _ = unpack(parameters)
    first, second, output = layers_of(parameters, inputs)
    d3 = 2 * (output - targets) / len(inputs)
    d2 = np.outer(d3, w3) * (1 - second**2)
    d1 = d2 @ w2.T * (1 - first**2)
    return np.hstack([inputs @ d1, d1.sum(0), (first.T @ d2).ravel(), d2.sum(0), d3 @ second, d3.sum()])


def train_plainly(parameters, inputs, targets, stream, epochs):
    rows, steps, mean, square = len(inputs), count(1), 0, 0
    order, draws = list(range(rows)), iter(uniform(stream, np.arange(1, epochs * rows + 1)))
    for _ in range(epochs):
        for place in range(rows - 1, 0, -1) if rows > 64 else ():
            other = int(next(draws) * (place + 1))
            order[place], order[other] = order[other], order[place]
        for start in range(0, rows, 64):
            batch, step = order[start : start + 64], next(steps)
            gradient = gradient_of(parameters, inputs[batch], targets[batch])
            mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
            parameters = parameters - 0.02 * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    return parameters


def test_weights_start_from_their_stream_and_biases_at_zero():
    w1, b1, w2, b2, w3, b3 = unpack(network.initial(np.array([5, 21]))[1])
    scales = np.sqrt(2 / np.repeat([13, 24, 13], [12, 144, 12]))
    assert_allclose(np.hstack([w1, w2.ravel(), w3]), scales * normal(21, np.arange(1, 336, 2)))
    assert not np.hstack([b1, b2, b3]).any()


@pytest.mark.parametrize("rows", [1, 9])
def test_gradients_match_finite_differences(rows):
    random = np.random.default_rng(rows)
    networks, (inputs, targets) = random.normal(0, 0.5, (2, network.PARAMETERS)), random.normal(size=(2, 2, rows))
    run = network.Pass(networks, rows)
    run.inputs[:] = inputs
    for parameters, x, y, gradient in zip(networks, inputs, targets, run.backward(targets), strict=True):
        steps = 1e-6 * np.eye(network.PARAMETERS)
        up, down = (((network.predict(parameters + sign * steps, x) - y) ** 2).mean(axis=1) for sign in (1, -1))
        assert_allclose(gradient, (up - down) / 2e-6, atol=1e-7)


@pytest.mark.parametrize("rows", [4, 64, 65, 92, 130])
def test_training_matches_a_plain_loop(rows, monkeypatch):
    epochs, shuffle_streams = 60, np.array([4, 3, 4])
    monkeypatch.setattr(network, "EPOCHS", epochs)  # Over 600, rounding grows until it could hide a fault.
    inputs = np.random.default_rng(rows).uniform(-1, 1, (3, rows))
    networks, targets = network.initial(np.array([21, 22, 23])), 1 - np.abs(inputs - 0.4)
    expected = [train_plainly(*each, epochs) for each in zip(networks, inputs, targets, shuffle_streams, strict=True)]
    network.train(networks, inputs, targets, shuffle_streams)
    assert_allclose(networks, expected, atol=1e-9)
    assert_allclose(network.predict(networks, inputs)[0], layers_of(expected[0], inputs[0])[-1], atol=1e-9)
