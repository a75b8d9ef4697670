"""A score report as text for a terminal, and as CSV for a spreadsheet."""

from collections.abc import Iterator

from ...sim.choice import CHOICES
from ..files.reading import printable
from ..files.terminal import aligned, note_lines
from ..files.writing import as_spreadsheet
from .report import Report


def as_text(report: Report) -> str:
    """The table of scores, then what each run's log shows. Plain ASCII but for names, so any console can print it."""
    if not report["scored_cases"]:
        heading = f"Cases: {report['cases']:,}. None is an informative test case, so there is no score."
    else:
        heading = (
            f"Cases: {report['cases']:,}. Scored (informative, test split): {report['scored_cases']:,}.\n"
            "Score: the risk of the choice minus the risk of a random choice, in nats. Below zero beats chance.\n\n"
            + "\n".join(_score_table(report))
        )
    paragraphs = [heading]
    if unscored := report.get("class", {}).get("unscored_answers"):
        paragraphs.append(f"Answers to near-tie or development cases, left out of the scores: {unscored:,}.")
    if notes := report.get("notes"):
        paragraphs.append("\n".join(note_lines(notes)))
    if any(run["answers"] < report["scored_cases"] for run in report.get("runs", [])):
        paragraphs.append(
            "The runs cover different cases. Each is scored on its own, and the baselines on all of them."
        )
    paragraphs += ["\n  ".join(_run_lines(run)) for run in report.get("runs", [])]
    paragraphs += [
        f"Paired difference, {pair['name']}: {pair['mean']:+.6f} ({_interval(pair)}) over {pair['cases']:,} cases."
        for pair in report.get("paired_differences", [])
    ]
    return "\n\n".join(paragraphs)


def as_csv(report: Report) -> str:
    """One row for each chooser, unrounded."""
    columns = ("score", "low", "high", "risk", "best_choices", "answers")
    rows = [
        [entry["name"], kind, *(entry[key] for key in columns), *entry["by_meaning"].values()]
        for kind, entry in _choosers(report)
    ]
    return as_spreadsheet([["name", "kind", *columns, *CHOICES], *rows])


def _choosers(report: Report) -> Iterator[tuple[str, Report]]:
    random = dict.fromkeys(report["baselines"][0]) | {"by_meaning": dict.fromkeys(CHOICES)}
    yield "baseline", random | {"name": "random", "score": 0.0, "risk": report["random_risk"]}
    yield from (("baseline", entry) for entry in report["baselines"])
    for run in report.get("runs", []):
        yield "run", run
        if "calculator" in run:
            yield "baseline", run["calculator"]["lowest_asked"]
    if "class" in report:
        yield "class", report["class"]
        yield from (("student", entry) for entry in report["students"])


def _score_table(report: Report) -> Iterator[str]:
    rows = [["chooser", "score", "95 % interval", "mean risk", "best", *CHOICES]]
    rows += [
        [
            ("  " if kind == "student" else "") + printable(entry["name"]),
            _formatted(entry["score"], "+.6f"),
            _interval(entry),
            _formatted(entry["risk"], ".6f"),
            "-" if entry["answers"] is None else f"{entry['best_choices']} of {entry['answers']}",
            *(_formatted(count, "d") for count in entry["by_meaning"].values()),
        ]
        for kind, entry in _choosers(report)
    ]
    return aligned(rows)


def _run_lines(run: Report) -> Iterator[str]:
    yield printable(f"{run['name']}: {run['model']}, condition {run['condition']}, from {run['log']}")
    if run["earlier_prompt"]:
        yield "earlier prompt: it did not give each world's q, so this run is not comparable with later ones"
    yield f"by meaning   {_counts(run['by_meaning'])}"
    yield f"by label     {_counts(run['by_label'])}"
    listed = run["unreadable_cases"]
    where = f" (cases {', '.join(map(str, listed[:10]))}{', ...' if len(listed) > 10 else ''})" if listed else ""
    yield f"unreadable, scored as stop: {run['unreadable']}{where}"
    if run["changed"]:
        yield f"replies whose reading changed since the log was saved, scored by today's: {run['changed']}"
    if run["cut_short"]:
        yield f"cut short by a token or turn limit: {run['cut_short']}"
    if "unscored_by_label" in run:
        yield f"by label, in near-tie and development cases   {_counts(run['unscored_by_label'])}"
    for name, step in run.get("steps", {}).items():
        error = _formatted(step["mean_absolute_error"], ".6f")
        yield f"{name}: mean absolute error {error}, with {step['given']} of {step['asked']} given"
        if step["left_out"]:
            yield f"{name}: that mean leaves out {step['left_out']} of {step['replies']} replies"
    if calculator := run.get("calculator"):
        yield f"calculator calls: {calculator['calls']}, of which {calculator['refused']} were refused"
        if calculator["wrong_argument"]:
            yield f"refused for a wrong argument name or type: {calculator['wrong_argument']}"
        for label, asked in calculator["asked"].items():
            chosen, unasked = run["by_label"][label], calculator["chosen_unasked"][label]
            yield f"{label}: asked about in {asked}, chosen in {chosen}, chosen without asking in {unasked}"


def _formatted(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def _interval(entry: Report) -> str:
    return "-" if entry["low"] is None else f"{entry['low']:+.6f} to {entry['high']:+.6f}"


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name}: {count}" for name, count in counts.items())
