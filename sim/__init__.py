"""The science of nudgelab, in NumPy alone: pure functions from settings to frozen results.

>>> from nudgelab import sim
>>> round(sim.analyse(noise=0.35).fits["state"].slope, 2)
0.81
>>> round(sim.spend(rounds=2).readouts()["worst_disagreement"], 2)
0.81

Choosing among causal worlds is in `nudgelab.sim.choice`.
"""

from .analysis import Analysis, Fit, Sweep, analyse, sweep
from .bootstrap import Bootstrap, bootstrap
from .calm import GRID, calm_outcome
from .ensemble import Ensemble
from .episodes import LogSetup
from .log import Log, make_log
from .regression import MODELS
from .replay import Replay, average_effect, replay
from .spending import STRATEGIES, Spending, SpendSetup, spend, spend_each
from .study import Study, study
from .world import NUDGE_GAIN as TRUE_EFFECT

__all__ = [
    "GRID",
    "MODELS",
    "STRATEGIES",
    "TRUE_EFFECT",
    "Analysis",
    "Bootstrap",
    "Ensemble",
    "Fit",
    "Log",
    "LogSetup",
    "Replay",
    "SpendSetup",
    "Spending",
    "Study",
    "Sweep",
    "analyse",
    "average_effect",
    "bootstrap",
    "calm_outcome",
    "make_log",
    "replay",
    "spend",
    "spend_each",
    "study",
    "sweep",
]
