"""How well each strategy answers one question in the Courtyard, on seeds and questions that no rule was tuned on."""

import numpy as np
from nudgelab import sim
from nudgelab.sim.calm import grid_index
from nudgelab.sim.spending import AUTOMATIC
from nudgelab.sim.strategies import nearest_allowed

# The rule was tuned on the lesson's E = 1 to 60 (seeds up to 58), with questions at the multiples of 0.5 m/s.
SEEDS = range(1000, 1060)
QUESTIONS = np.linspace(-2.85, 2.85, 20).round(2).tolist()
ROUNDS = 2
RESAMPLES = 2000


def errors(seeds, questions):
    """For each strategy, its errors over the grid, with shape (question, seed, grid)."""

    def spend(names, **settings):
        spendings = sim.spend_each(seeds, names, rounds=ROUNDS, **settings)
        return {name: [spending.after[name].error for spending in spendings] for name in names}

    general = spend(AUTOMATIC)
    runs = [general | spend(["question", "own"], question=q, own=nearest_allowed(q) * ROUNDS) for q in questions]
    return {name: np.array([run[name] for run in runs]) for name in runs[0]}


def main(seeds=SEEDS, questions=QUESTIONS):
    everywhere = errors(seeds, questions)
    everywhere["nearest"] = everywhere.pop("own")
    asked = [grid_index(question) for question in questions]
    there = {name: error[np.arange(len(asked)), :, asked] for name, error in everywhere.items()}
    resamples = np.random.default_rng(0).integers(len(seeds), size=(RESAMPLES, len(seeds)))
    resampled = {name: error.mean(axis=0)[resamples].mean(axis=1) for name, error in there.items()}

    print(f"Mean errors in metres after {ROUNDS} rounds, over {len(questions)} questions and {len(seeds)} seeds")
    print(f"{'strategy':<14}{'at question':>12}{'worst':>8}{'ratio to disagreement (95 %)':>31}")
    for name, error in there.items():
        ratio = error.mean() / there["disagreement"].mean()
        low, high = np.percentile(resampled[name] / resampled["disagreement"], [2.5, 97.5])
        worst = everywhere[name].max(axis=-1).mean()
        print(f"{name:<14}{error.mean():12.3f}{worst:8.2f}{ratio:16.2f} ({low:.2f} to {high:.2f})")
    print("\nMean error at each question\n" + f"{'m/s':>6}" + "".join(f"{name:>14}" for name in there))
    for row, question in enumerate(questions):
        print(f"{question:6.2f}" + "".join(f"{error[row].mean():14.3f}" for error in there.values()))


if __name__ == "__main__":
    main()
