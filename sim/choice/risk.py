"""What an experiment teaches about a yes-or-no question, and about the world, in nats.

Every function takes plain arrays, and any leading axes count cases:

    weights  (..., worlds)                         b_w, the belief in each world
    answers  (..., worlds)                         q_w, each world's chance that the answer T is yes
    tables   (..., experiments, worlds, outcomes)  P(o | a, w)

A world of weight 0 has no effect, so cases with fewer worlds can be padded to share an array.
"""

import numpy as np

from ..arrays import Floats

_TINY = np.finfo(np.float64).tiny


def risk_now(weights: Floats, answers: Floats) -> Floats:
    """R(b) = H(Σ b_w q_w) − Σ b_w H(q_w): the log loss that comes of not knowing the world. Shape (...)."""
    mixed = binary_entropy(np.einsum("...w,...w->...", weights, answers))
    return _not_negative(mixed - _unavoidable_loss(weights, answers))


def risks_after(weights: Floats, answers: Floats, tables: Floats) -> Floats:
    """R_a(b) = Σ_o P(o | a) · R(b updated on o). Shape (..., experiments)."""
    chances = outcome_probabilities(weights, tables)
    updated_answers = _mix(weights * answers, tables) / np.maximum(chances, _TINY)
    mixed = np.einsum("...o,...o->...", chances, binary_entropy(updated_answers))
    # The updated weights average back to the prior, so R's second term needs no update.
    return _not_negative(mixed - _unavoidable_loss(weights, answers)[..., None])


def with_each_answer(weights: Floats, answers: Floats, tables: Floats) -> tuple[Floats, Floats]:
    """The (T, O) table: P(yes, o | a) and P(no, o | a). Each has shape (..., experiments, outcomes)."""
    return _mix(weights * answers, tables), _mix(weights * (1 - answers), tables)


def question_information(weights: Floats, answers: Floats, tables: Floats) -> Floats:
    """I(T; O_a), from the (T, O) table. It equals R(b) − R_a(b). Shape (..., experiments)."""
    with_yes, with_no = with_each_answer(weights, answers, tables)
    of_answer = binary_entropy(with_yes.sum(-1))
    return _not_negative(of_answer + entropy(with_yes + with_no) - entropy(with_yes) - entropy(with_no))


def world_information(weights: Floats, tables: Floats) -> Floats:
    """I(W; O_a) = H(O_a) − Σ b_w H(O_a | w). Shape (..., experiments)."""
    given_world = np.einsum("...w,...aw->...a", weights, entropy(tables))
    return _not_negative(entropy(outcome_probabilities(weights, tables)) - given_world)


def outcome_probabilities(weights: Floats, tables: Floats) -> Floats:
    """P(o | a). Shape (..., experiments, outcomes)."""
    return _mix(weights, tables)


def posteriors(weights: Floats, tables: Floats) -> Floats:
    """P(w | a, o), or the prior for an outcome that cannot happen. Shape (..., experiments, outcomes, worlds)."""
    prior = weights[..., None, None, :]
    together = prior * np.swapaxes(tables, -1, -2)
    chances = together.sum(-1, keepdims=True)
    return np.where(chances > 0, together / np.where(chances > 0, chances, 1), prior)


def _mix(weights: Floats, tables: Floats) -> Floats:
    return np.einsum("...w,...awo->...ao", weights, tables)


def _unavoidable_loss(weights: Floats, answers: Floats) -> Floats:
    return np.einsum("...w,...w->...", weights, binary_entropy(answers))


def _log(chances: Floats) -> Floats:
    """Finite at 0, so that 0 · log 0 is 0."""
    return np.log(np.maximum(chances, _TINY))


def entropy(chances: Floats) -> Floats:
    return -np.einsum("...o,...o->...", chances, _log(chances))


def binary_entropy(chance: Floats) -> Floats:
    other = np.maximum(1 - chance, 0)
    return -chance * _log(chance) - other * _log(other)


def _not_negative(nats: Floats) -> Floats:
    """Rounding can leave an exact zero at −1e-16, which would print as −0.000."""
    return np.maximum(nats, 0) + 0.0
