"""Time and peak memory of `nudgelab cases replay`, on generated ledgers in the paper's format."""

import json
import tempfile
from pathlib import Path

from nudgelab.app.cases.casefile import compose_entries
from nudgelab.sim.choice import EXPERIMENTS, make_cases

from benchmarks.timing import REPEATS, measure_command

ACTIONS = [{"action_id": label, "intervention": f"do({name})"} for label, name in zip("ABC", EXPERIMENTS, strict=True)]
# As long as the paper's instructions, so that a row is as large as one of its rows.
INSTRUCTIONS = "." * 1400


def ledger_rows(count):
    """The rows of a model that always answers B."""
    cases = make_cases(count)
    for index, (entry, (*risks, now)) in enumerate(
        zip(compose_entries(cases), cases.choice_risks.tolist(), strict=True)
    ):
        task = {key: entry[key] for key in ("variables", "joint", "prior")}
        task |= {"allowed_actions": ACTIONS, "query": entry["queries"][0]}
        task["candidates"] = [{"order": order} for order in entry["orders"]]
        yield {
            "condition": "opaque_raw",
            "episode_id": f"{index:064x}",
            "stratum": entry["stratum"],
            "split": entry["split"],
            "prompt": f"{INSTRUCTIONS}\nPUBLIC_TASK_JSON\n{json.dumps(task)}\n",
            "generation": {"text": '{"action_id": "B"}'},
            "selected_action": ACTIONS[1]["intervention"],
            "invalid_action": False,
            "initial_risk": now,
            "model_risk": risks[1],
            "oracle_risk": min(risks),
            "random_risk": sum(risks) / len(risks),
        }


def main():
    print(f"Median of {REPEATS} runs, from start to exit; peak resident memory")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "runs.jsonl")
        for count in 450, 45_000:
            path.write_text("".join(json.dumps(row) + "\n" for row in ledger_rows(count)))
            measure_command(
                f"cases replay, {count:,} rows ({path.stat().st_size / 1e6:.1f} MB)", "cases", "replay", path
            )


if __name__ == "__main__":
    main()
