"""Reading a saved Inspect log, with no model or key, and checking every sample against the case file."""

from pathlib import Path

from inspect_ai.log import EvalLog, EvalSample, read_eval_log

from ...sim.choice import CHOICES, Cases
from ...sim.choice.scoring import TIE
from ..cases.casefile import compose_entries
from ..cases.limits import MOST_LOG_MB
from ..cases.reading import check_readable, quoted
from ..errors import UserError
from .replies import read_choice
from .summary import Reply, Run
from .task import CALLS, TASK_VERSION
from .trial import Trial


def read_run(path: Path, cases: Cases) -> Run:
    """The run in a log, or a UserError if it lacks a case or any saved risk differs from the one recomputed."""
    log = _read_log(path)
    entries = list(compose_entries(cases))
    replies = []
    for sample in log.samples or []:
        if sample.error or not sample.scores:
            continue  # unfinished, so it counts as missing
        try:
            replies.append(_checked_reply(sample, cases, entries))
        except UserError as error:
            raise UserError(f"{path}, case {quoted(sample.id)}: {error}") from None
        except (KeyError, TypeError, ValueError, StopIteration) as error:
            raise UserError(f"{path}, case {quoted(sample.id)}: the saved sample is damaged") from error
    _check_complete(path, log, replies, cases)
    return Run(path, log.eval.model, replies)


def _read_log(path: Path) -> EvalLog:
    check_readable(path, MOST_LOG_MB)
    try:
        log = read_eval_log(path.resolve(), exclude_fields={"events", "messages"})
    except Exception as error:  # its parsers of zip, zstd and JSON, and its models, each raise their own kinds
        raise UserError(f"{path} is not an Inspect log (.eval or .json), or it is damaged") from error
    if log.eval.task_registry_name != "nudgelab/choose_experiment":
        raise UserError(f"{path} is a log of the task {quoted(log.eval.task)}, not of nudgelab/choose_experiment")
    if log.eval.task_version != TASK_VERSION:
        raise UserError(
            f"{path} comes from version {quoted(log.eval.task_version)} of the task, and this nudgelab scores "
            f"version {TASK_VERSION}; score it with the nudgelab that ran it"
        )
    return log


def _checked_reply(sample: EvalSample, cases: Cases, entries: list[dict]) -> Reply:
    index, trial = int(sample.id) - 1, Trial(**sample.metadata["trial"])
    if not 0 <= index < len(entries) or trial.entry != entries[index]:
        raise UserError("mismatch: the case file does not have this case there; give the file that the run used")
    text = sample.output.completion
    stopped_early = bool(sample.output.choices) and sample.output.stop_reason in ("max_tokens", "model_length")
    read = read_choice(text, trial)
    reply = Reply(
        index, sample.epoch, trial, text, read, sample.store.get(CALLS, []), stopped_early or bool(sample.limit)
    )
    saved = (sample.scores or {})["risk_against_chance"]
    details, risk = saved.metadata or {}, cases.choice_risks[index, reply.choice]
    if details["choice"] != CHOICES[reply.choice]:
        raise UserError(
            f"mismatch: the log scored {quoted(details['choice'])}, but the reply is {CHOICES[reply.choice]}"
        )
    for name, logged, exact in (
        ("risk", details["risk"], risk),
        ("score", saved.value, risk - cases.risks[index].mean()),
    ):
        if not abs(logged - exact) <= TIE:
            raise UserError(f"mismatch: the log's {name} is {logged:.13f}, but it recomputes to {exact:.13f}")
    return reply


def _check_complete(path: Path, log: EvalLog, replies: list[Reply], cases: Cases) -> None:
    """A score over only the cases that finished could flatter a model, so every epoch must hold every case."""
    expected = (cases.scored | bool(log.eval.task_args.get("all_cases"))).nonzero()[0].tolist()
    epochs = range(1, (log.eval.config.epochs or 1) + 1)
    finished = {(reply.case, reply.epoch) for reply in replies}
    missing = [index + 1 for index in expected if any((index, epoch) not in finished for epoch in epochs)]
    if missing:
        listed = ", ".join(map(str, missing[:5])) + (", …" if len(missing) > 5 else "")
        partial = log.eval.config.limit is not None or log.eval.config.sample_id is not None
        remedy = "run it with no --limit or --sample-id" if partial else "finish it with `inspect eval-retry`"
        raise UserError(f"{path} is missing {len(missing)} of {len(expected)} cases ({listed}); {remedy}")
    if not replies:
        raise UserError(f"{path} holds no finished case")
