"""Reading a saved Inspect log, with no model or key, and checking every sample against the case file."""

from dataclasses import replace
from pathlib import Path

from inspect_ai.log import EvalLog, EvalSample, read_eval_log

from ...sim.choice import CHOICES, Cases
from ..cases.casefile import compose_entries
from ..errors import UserError
from ..files.limits import MOST_LOG_MB
from ..files.reading import check_readable, quoted
from .steps import read_steps
from .summary import Reply, Run, check_saved
from .task import CALCULATOR, CALLS, TASK_VERSION, read_output, was_cut_short
from .trial import Trial


def read_run(path: Path, cases: Cases) -> Run:
    """The run in a log, or a UserError if it lacks a case or any saved risk differs from the one recomputed."""
    log = _read_log(path)
    entries = list(compose_entries(cases))
    replies = []
    for sample in log.samples or []:
        if sample.error or not (sample.scores or sample.output.choices):
            continue  # unfinished, so it counts as missing
        try:
            replies.append(_checked_reply(sample, cases, entries, log.eval.task_version == TASK_VERSION))
        except UserError as error:
            raise UserError(f"{path}, case {quoted(sample.id)}: {error}") from None
        except (KeyError, TypeError, ValueError, StopIteration) as error:
            raise UserError(f"{path}, case {quoted(sample.id)}: the saved sample is damaged") from error
    _check_complete(path, log, replies, cases)
    return Run(path, log.eval.model, replies)


def _read_log(path: Path) -> EvalLog:
    check_readable(path, MOST_LOG_MB)
    try:
        log = read_eval_log(path.resolve(), exclude_fields={"events"})
    except Exception as error:  # its parsers of zip, zstd and JSON, and its models, each raise their own kinds
        raise UserError(f"{path} is not an Inspect log (.eval or .json), or it is damaged") from error
    if log.eval.task_registry_name != "nudgelab/choose_experiment":
        raise UserError(f"{path} is a log of the task {quoted(log.eval.task)}, not of nudgelab/choose_experiment")
    if log.eval.task_version not in range(1, TASK_VERSION + 1):
        raise UserError(
            f"{path} comes from version {quoted(log.eval.task_version)} of the task, and this nudgelab scores "
            f"versions up to {TASK_VERSION}; score it with the nudgelab that ran it"
        )
    return log


def _checked_reply(sample: EvalSample, cases: Cases, entries: list[dict], is_current: bool) -> Reply:
    index, trial = int(sample.id) - 1, Trial.from_saved(sample.metadata["trial"])
    if not 0 <= index < len(entries) or trial.entry != entries[index]:
        raise UserError("mismatch: the case file does not have this case there; give the file that the run used")
    # A resumed run has today's version, and keeps the samples that version 1 finished.
    is_current = is_current and "entry" in sample.metadata["trial"]
    errors = [message.error for message in sample.messages if message.role == "tool" and message.function == CALCULATOR]
    reply = Reply(
        index,
        sample.epoch,
        trial,
        read_output(sample.output, trial),
        steps=read_steps(sample.output.completion, trial) if trial.condition == "steps" else {},
        calls=sample.store.get(CALLS, []),
        # Inspect turns these away before the tool runs, so the tool's own record lacks them.
        wrong_argument_calls=sum(error.type == "parsing" for error in errors if error),
        cut_short=was_cut_short(sample.output) or bool(sample.limit),
        earlier_prompt=trial.condition == "likelihoods" and not is_current,
    )
    if not sample.scores:
        return reply  # a run with --no-score saved nothing to check
    saved = sample.scores["risk_against_chance"]
    details = saved.metadata or {}
    choice = CHOICES.index(details["choice"])
    if is_current and choice != reply.choice:
        raise UserError(f"mismatch: the log scored {quoted(CHOICES[choice])}, but the reply is {CHOICES[reply.choice]}")
    risk = cases.choice_risks[index, choice]
    check_saved("risk", details["risk"], risk)
    check_saved("score", saved.as_float(), cases.against_chance[index, choice])
    return replace(reply, changed=reply.read != (None if saved.answer == "unreadable" else choice))


def _check_complete(path: Path, log: EvalLog, replies: list[Reply], cases: Cases) -> None:
    """A score over only the cases that finished could flatter a model, so every epoch must hold every case."""
    expected = (cases.scored | bool(log.eval.task_args.get("all_cases"))).nonzero()[0].tolist()
    epochs = range(1, (log.eval.config.epochs or 1) + 1)
    finished = {(reply.case, reply.epoch) for reply in replies}
    missing = [index + 1 for index in expected if any((index, epoch) not in finished for epoch in epochs)]
    if missing:
        listed = ", ".join(map(str, missing[:5])) + (", …" if len(missing) > 5 else "")
        raise UserError(f"{path} is missing {len(missing)} of {len(expected)} cases ({listed}); {_remedy(log)}")
    if not replies:
        raise UserError(f"{path} holds no finished case")


def _remedy(log: EvalLog) -> str:
    if log.eval.config.limit is not None or log.eval.config.sample_id is not None:
        return "run it with no --limit or --sample-id"
    if log.eval.config.log_samples is False:
        return "run it without --no-log-samples"
    return "finish it with `inspect eval-retry`"
