"""The science of nudgelab, in NumPy alone: pure functions from settings to frozen results.

>>> from nudgelab import sim
>>> round(sim.analyse(noise=0.35).fits["state"].slope, 2)
0.81
>>> round(sim.spend(rounds=2).readouts()["worst_disagreement"], 2)
0.81

Choosing among causal worlds is in `nudgelab.sim.choice`.
"""

from .adjustment import ADJUSTMENT_SETS, Adjustments, Estimate, InstrumentEstimate, adjustments
from .analysis import Analysis, Fit, Gap, Sweep, analyse, sweep
from .bootstrap import Bootstrap, bootstrap
from .calm import GRID, calm_outcome, calm_path
from .ensemble import Ensemble
from .episodes import Observation
from .exams import Exam, exam
from .log import Log, make_log
from .regression import MODELS, coverage_holds
from .replay import Replay, average_effect, replay
from .rolls import Rolls, rolls
from .setup import VARIABLES, LogSetup
from .spending import STRATEGIES, Spending, SpendSetup, spend, spend_each
from .study import Study, study
from .world import TRUE_EFFECT, World

__all__ = [
    "ADJUSTMENT_SETS",
    "GRID",
    "MODELS",
    "STRATEGIES",
    "TRUE_EFFECT",
    "VARIABLES",
    "Adjustments",
    "Analysis",
    "Bootstrap",
    "Ensemble",
    "Estimate",
    "Exam",
    "Fit",
    "Gap",
    "InstrumentEstimate",
    "Log",
    "LogSetup",
    "Observation",
    "Replay",
    "Rolls",
    "SpendSetup",
    "Spending",
    "Study",
    "Sweep",
    "World",
    "adjustments",
    "analyse",
    "average_effect",
    "bootstrap",
    "calm_outcome",
    "calm_path",
    "coverage_holds",
    "exam",
    "make_log",
    "replay",
    "rolls",
    "spend",
    "spend_each",
    "study",
    "sweep",
]
