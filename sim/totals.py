"""One pass over a log, which keeps only sums and the first chunk of episodes."""

import numpy as np

from .arrays import Floats, Progress
from .episodes import Policy
from .log import training_episodes
from .outcomes import Outcomes, undisturbed_distance
from .regression import Regression, Regressions, columns
from .setup import VARIABLES, LogSetup


class Totals:
    """The log at each of `noises`. With None it is the log at its own noise, and can adjust for every variable."""

    def __init__(self, setup: LogSetup, noises: Floats | None, policy: Policy | None, progress: Progress) -> None:
        extra_columns = 0 if noises is not None else 1 if policy is None else 2
        self.setup, self.policy = setup, policy
        self.noises = np.array([setup.noise], dtype=float) if noises is None else noises
        self.regressions = Regressions(setup.compensation, self.noises, len(VARIABLES) + extra_columns)
        # Σ (1, v, a) × the distance that walls added, from which their effect on the `state` slope follows
        self._bounces = np.zeros((3, len(self.noises)))
        sums = np.zeros((3, len(self.noises)))
        for numbers, seen in training_episodes(setup, progress):
            nudges = seen.logged_nudges(self.noises, policy)
            outcomes = Outcomes(seen, nudges, marginal=True)
            moved = outcomes.distance
            extra = (outcomes.later_velocity[0], nudges[0])[:extra_columns] if extra_columns else ()
            inputs = columns(seen, *extra)
            self.regressions.add(inputs, moved)
            bounced = moved - outcomes.free_distance
            self._bounces += np.vstack([inputs[:2] @ bounced.T, np.vecdot(nudges, bounced)])
            off_target = moved - undisturbed_distance(seen)
            sums += outcomes.wall_counts, outcomes.marginal_changes, np.vecdot(off_target, off_target)
            if numbers[0] == 0:
                self.first_chunk = seen, nudges, moved
        self.wall_share, marginal_change, mean_square = sums / setup.episodes
        self.marginal_effect, self.log_cost = setup.world.nudge_gain + marginal_change, np.sqrt(mean_square)

    def slope_lost_to_walls(self, state: Regression) -> Floats:
        """How much higher the `state` slope would be had no ball bounced after its nudge."""
        products = self._bounces[2] - (state.nudge_on_inputs * self._bounces[:2]).sum(axis=0)
        return np.nan_to_num(0 - products / state.nudge_squares)
