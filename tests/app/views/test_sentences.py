"""Every sentence on the page is true of its numbers.

A sentence is read as a student would read it, and each claim is checked against a fresh run of the library. Blame is
checked by taking the suspect away. Words that no claim accounts for fail the test, so new wording needs a new check.
"""

import re
from functools import cache

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.sim.choice import standard_cases
from nudgelab.app.views.tour.frames import STEPS, preset
from nudgelab.app.parts import LESSON_PARTS, deck_parts
from nudgelab.app.page.schema import DEFAULTS
from nudgelab.app.settings.text import every_value
from nudgelab.app.settings.parameters import pick
from nudgelab.sim.choice import two_bit_problem

TRUTH = sim.TRUE_EFFECT
LOG = ("who", "noise", "watched", "episodes", "walls", "seed")
NAMES = {"random": "random", "disagreement": "disagreement", "filling the gaps": "gaps", "your nudges": "own"}
NAMES |= {"for the question": "question"}
JOINING_WORDS = {"and", "because", "yet", "so", "but", "with", "even", "which", "where", "partly"}


class Shown(float):
    """A figure as written. It equals any value that rounds to it."""

    def __new__(cls, text):
        figure = super().__new__(cls, text.replace(",", ""))
        figure.slack = 0.5 * 10 ** -len(text.partition(".")[2]) + 1e-9
        return figure

    def __eq__(self, value):
        return bool(abs(self - value) <= self.slack)


def check(sentence, claims):
    """`claims` maps wording to its test. In the wording, # is a figure and @ is some words; the test is given these."""
    unread = sentence.replace("−", "-").replace("\N{NO-BREAK SPACE}", " ")
    for wording, holds in claims.items():
        pattern = re.escape(wording).replace(r"\#", r"([-+]?\d+(?:,\d{3})*(?:\.\d+)?)").replace("@", r"([^;.:|]+)")
        if match := re.search(pattern, unread):
            kinds = re.findall("[#@]", wording)
            found = [Shown(text) if kind == "#" else text for kind, text in zip(kinds, match.groups(), strict=True)]
            assert holds(*found) if callable(holds) else holds, f"{match[0]!r} is false in {sentence!r}"
            unread = unread.replace(match[0], "|", 1)
    assert sentence and set(re.findall(r"\w+", unread)) <= JOINING_WORDS, f"{unread!r} is unchecked in {sentence!r}"


def texts(part, parts=LESSON_PARTS, **settings):
    block = parts[part].make(pick(DEFAULTS | settings, parts[part].keys), lambda done: None)
    return {key: frame.text for key, frame in block.items()}


def named(words):
    return {NAMES[name] for name in re.split(", | and ", words.strip(", "))}


def label(settings):
    return ",".join(f"{name}={value}" for name, value in settings.items()) if isinstance(settings, dict) else None


@cache
def _sweep(**settings):
    return list(sim.sweep(**settings))


def analysed(settings, **changes):
    settings = pick(DEFAULTS | settings | changes, LOG)
    level = round(20 * settings.pop("noise"))
    return _sweep(**settings)[level]


def slope_of(settings, model="state", **changes):
    return analysed(settings, **changes).fits[model].slope


def the_wind_biases(settings):
    """With chance and the walls taken away, does the operator's log still fall short of the coin's?"""
    long_log = settings | {"episodes": 10_000, "walls": False, "seed": 0}
    return slope_of(long_log, who="operator") < slope_of(long_log, who="coin", noise=1.5) - 0.02


def log_claims(settings):
    log = analysed(settings)
    fit, coin = log.fits["state"], log.setup.who == "coin"
    if fit.slope is None:
        return {
            "With no noise the coin never nudges, so this log cannot say what a nudge does: positivity fails": (
                coin and log.setup.noise == 0
            )
        }
    miss, margin, fails = abs(TRUTH - fit.slope), 2 * fit.standard_error, fit.do_error > 1.25 * fit.see_error
    return {
        "This log says that a 1 m/s nudge moves the ball # m": lambda slope: slope == fit.slope,
        "give or take # m, which is too vague to confirm the true # m": lambda m, t: (
            (m, t) == (margin, TRUTH) and margin > max(miss, 0.2)
        ),
        "close to the true # m": lambda truth: truth == TRUTH and miss < 0.06,
        "within its margin of error (±# m) of the true # m": lambda m, t: (m, t) == (margin, TRUTH) and miss <= margin,
        "when the truth is # m": lambda truth: truth == TRUTH and miss > margin,
        "a gap of # m against a margin of error of # m": lambda gap, m: (gap, m) == (miss, margin),
        "the operator nudges against a wind that the log leaves out": lambda: (
            not coin and fit.slope < TRUTH and the_wind_biases(settings)
        ),
        "# % of the balls bounce off a wall": lambda share: (
            share == 100 * log.wall_share and slope_of(settings, walls=False) > fit.slope + 0.005
        ),
        "the state only model fails the do exam, doing worse on nudges that we set": fails,
        "the state only model passes the do exam, doing little or no worse on nudges that we set": not fails,
    }


def wind_claims(settings):
    log = analysed(settings)
    overall, within = (log.fits[model].slope for model in ("state", "wind"))
    return {
        "At any one wind, every ball got the same nudge, so no line can be drawn through it": log.setup.noise == 0,
        "Each thin line holds the wind fixed, and rises # m for each m/s of nudge": lambda rise: rise == within > 0,
        "Each thin line holds the wind fixed, and falls # m for each m/s of nudge": lambda fall: fall == -within > 0,
        "The coin ignores the wind, so the bands stack upright": log.setup.who == "coin",
        "The operator pushes back in a tailwind and forward in a headwind, which shifts the bands sideways": (
            log.setup.who == "operator"
        ),
        "together they give # m": lambda slope: slope == overall,
    }


WORLDS = [{}, {"walls": False}, {"seed": 1}, {"seed": 999_999}, {"episodes": 30}, {"episodes": 30, "seed": 7}]
WORLDS += [{"episodes": 30, "seed": 3}, {"episodes": 30, "seed": 6}]


@pytest.mark.parametrize("world", WORLDS, ids=label)
@pytest.mark.parametrize("who", every_value("who"))
def test_the_log_card_at_every_position_of_its_controls(who, world):
    for watched in every_value("watched"):
        for noise, text in texts("log", who=who, watched=watched, **world).items():
            settings = world | {"who": who, "watched": watched, "noise": float(noise)}
            log = analysed(settings)
            check(text["verdict"], log_claims(settings))
            if "because" in text["verdict"] and slope_of(settings, walls=False) - slope_of(settings) > 0.05:
                assert "wall" in text["verdict"]
            check(text["wind_note"], wind_claims(settings))
            assert text["sample_note"].startswith(f"Each dot is one of {log.setup.episodes:,} episodes")
            unfitted = tuple(model for model, fit in log.fits.items() if fit.slope is None)
            reason = {(): "", ("wind",): "The + wind model has no slope", sim.MODELS: "No model has a slope"}[unfitted]
            assert text["why_no_slope"].partition(":")[0] == reason
            for model, fit in log.fits.items():
                result = "" if model in unfitted else "fails" if fit.do_error > 1.25 * fit.see_error else "passes"
                assert text[f"exam_{model}"] == result


@pytest.mark.parametrize(
    ("settings", "noise", "said", "unsaid"),
    [
        ({}, "0.1", ["operator nudges against a wind", "fails"], "wall"),
        ({}, "1.5", ["wall"], "close to"),
        ({"who": "coin"}, "0.5", ["close to", "passes"], "wall"),
        ({"who": "coin"}, "1.5", ["1.15", "wall", "passes"], "operator"),
        ({"who": "coin", "watched": 16}, "1.5", ["0.87", "wall", "passes"], "operator"),
        ({"who": "coin", "walls": False}, "1.5", ["close to"], "wall"),
        ({"episodes": 3000}, "0.1", ["a sample: 1,000 of 3,000"], "Each dot"),
    ],
)
def test_the_log_card_names_the_right_moral(settings, noise, said, unsaid):
    text = texts("log", **settings)[noise]
    words = text["verdict"] + text["sample_note"]
    assert [phrase for phrase in said if phrase not in words] == []
    assert unsaid not in words


@pytest.mark.parametrize("world", WORLDS, ids=label)
@pytest.mark.parametrize("who", every_value("who"))
def test_more_data(who, world):
    for noise, watched in (0, 4), (0.1, 4), (0.35, 1), (0.5, 12), (0.8, 4), (1, 16), (1.5, 4):
        settings = world | {"who": who, "noise": noise, "watched": watched}
        check(texts("data", **settings)[""]["verdict"], more_data_claims(settings))


def more_data_claims(settings):
    log = sim.make_log(**settings)
    slopes = sim.bootstrap(log).slopes
    miss, spread = TRUTH - slopes.mean(), slopes.std()
    return {
        "The nudge never varies in this log, so there is no slope to refit, however many episodes it has": (
            not log.nudge.any()
        ),
        "With # episodes the refits scatter by # m around # m": lambda *said: (
            said == (len(log.nudge), spread, slopes.mean())
        ),
        "is # m below the truth": lambda gap: gap == miss,
        "is # m above the truth": lambda gap: gap == -miss,
        "more episodes tighten them, but around the wrong answer": lambda: (
            TRUTH - (fit := sim.analyse(**settings | {"episodes": 20_000}).fits["state"]).slope > 3 * fit.standard_error
        ),
        "this log is too small to tell bias from chance": spread > 0.1,
        "at this size, the gap is no more than chance would leave": abs(miss) <= 2 * spread,
        "a gap of more than twice their scatter": abs(miss) > 2 * spread,
    }


@pytest.mark.parametrize("world", WORLDS, ids=label)
@pytest.mark.parametrize("log", [{}, {"who": "coin", "noise": 0}, {"noise": 1.5, "watched": 16}], ids=label)
def test_replay(log, world):
    settings, twins = log | world, every_value("twin")
    for episode in 0, 29:
        frames = texts("replay", episode=episode, **settings).values()
        replay, free = (sim.replay(episode, twins, **settings | more) for more in ({}, {"walls": False}))
        for twin, text in enumerate(frames, start=1):
            check(text["verdict"], replay_claims(replay, twin, slope_of(settings)))
            assert ("bounce" in text["verdict"]) == (replay.distances != free.distances)[[0, twin]].any()


def replay_claims(replay, twin, slope):
    change, difference = replay.nudges[twin] - replay.nudges[0], replay.distances[twin] - replay.distances[0]
    return {
        "With the same wind and kicks, changing the nudge by # m/s changes the distance by # m": lambda *said: (
            said == (change, difference)
        ),
        "a bounce off a wall": np.abs(replay.positions[:, [0, twin]] - 4).max() > 3.8,
        "the state only model has no slope to predict with": slope is None,
        "the state only model predicts # m": lambda predicted: predicted == slope * change,
    }


@cache
def spent(rounds, **settings):
    return sim.spend(rounds=rounds, **settings)


def worst_errors(spending):
    return {name: float(spending.after.get(name, spending.first).worst) for name in sim.STRATEGIES[:3]}


def ensemble_claims(rounds, **settings):
    if not rounds:
        figures = spent(0, **settings).readouts()
        inside, beyond, spread = (figures[name] for name in ("error_inside", "error_beyond", "spread_beyond"))
        return {
            "The ensemble is off by # m inside the log’s range and by # m beyond it": lambda *s: s == (inside, beyond),
            "its members differ by only # m": lambda said: said == spread < beyond,
            "its members differ by # m: here the spread is a fair warning": lambda said: said == spread >= beyond / 2,
            "it is # times more wrong than its spread admits": lambda times: times == beyond / spread > 2,
        }
    before, now = (worst_errors(spent(done, **settings)) for done in (rounds - 1, rounds))
    random, disagreement, gaps = now.values()
    setbacks = {
        f"{words} (from # m to # m)": lambda was, is_now, name=name: (
            was == before[name] < now[name] and is_now == now[name]
        )
        for words, name in NAMES.items()
        if name in now
    }
    return {
        "After # more nudges": lambda count: count == 4 * rounds,
        "disagreement beats random": disagreement < random,
        "random beats disagreement": random < disagreement,
        "disagreement and random tie": abs(random - disagreement) < 0.01,
        "a worst error of # m against # m": lambda *said: list(said) == sorted([random, disagreement]),
        "filling the gaps, which needs no model, does better still (# m)": lambda e: e == gaps == min(now.values()),
        "this round made things worse for": any(now[name] > before[name] for name in now),
    } | setbacks


@pytest.mark.parametrize("world", [{}, {"seed": 1, "first_nudges": 4}, {"seed": 999_999}], ids=label)
@pytest.mark.parametrize("log_range", every_value("log_range"))
def test_the_ensemble_card_at_every_position_of_its_controls(log_range, world):
    settings = world | {"log_range": log_range}
    for rounds in every_value("rounds"):
        for text in texts("ensemble", rounds=rounds, **settings).values():
            check(text["verdict"], ensemble_claims(rounds, **settings))


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"rounds": 2}, "worse for random"),
        ({"rounds": 3}, "worse for random"),
        ({"rounds": 1, "log_range": 1.2}, "random beats disagreement"),
    ],
)
def test_the_ensemble_card_admits_when_the_usual_moral_fails(settings, said):
    assert said in texts("ensemble", **settings)["random"]["verdict"]


@pytest.mark.parametrize("seed", [0, 999_999])
@pytest.mark.parametrize(
    "own", [[0, 0, 0, 0], [3, -3, 2.55, -2.55], [3, -3, 1.5, -1.8, 1], [3, -3, 2, -2, 1.4, 1.5, -1.2, 2.5]], ids=str
)
def test_a_students_rank(own, seed):
    rounds = len(own) // 4
    mine = round(float(sim.spend(["own"], rounds=rounds, own=own, seed=seed).after["own"].worst), 2)
    rivals = {name: round(error, 2) for name, error in worst_errors(spent(rounds, seed=seed)).items()}
    ahead = {name for name in rivals if rivals[name] < mine}
    claims = {
        "level with @": lambda words: named(words) == {name for name in rivals if rivals[name] == mine},
        "behind @": lambda words: named(words) == ahead,
        "you come " + ["first", "second", "third", "last"][len(ahead)]: True,
        f"After {rounds} round{'s' * (rounds > 1)} your worst error is # m": lambda error: error == mine,
    }
    check(texts("own", own=own, rounds=3, seed=seed)[""]["verdict"], claims)


@pytest.mark.parametrize(("seed", "rounds"), [(0, 0), (0, 2), (999_999, 1)])
@pytest.mark.parametrize("question", [-3, -2, 0, 1.5, 2.6])
def test_the_question(question, seed, rounds):
    focused = sim.spend(["question"], rounds=rounds, seed=seed, question=question)
    after, asked = spent(rounds, seed=seed).after | focused.after, round(20 * (question + 3))
    there, worst = {name: after[name].error[asked] for name in after}, {name: after[name].worst for name in after}
    claims = {
        "At # m/s the first ensemble is off by # m: spend a round to see who mends that best": lambda *said: (
            said == (question, focused.first.error[asked])
        ),
        "Spending for the question leaves an error of # m at # m/s": lambda *s: s == (there["question"], question),
        "none beats": lambda: min(there.values()) > 0.9 * there["question"] - 1e-4,
        "where @ does better": lambda name: there[NAMES[name]] < there["question"],
        "where @ do better": lambda names: all(there[name] < there["question"] for name in named(names)),
        "it does worse elsewhere": lambda: worst["question"] > worst["disagreement"],
        "this time it costs nothing elsewhere": lambda: worst["question"] < worst["disagreement"] + 0.01,
        "a worst error of # m against disagreement’s # m": lambda *s: s == (worst["question"], worst["disagreement"]),
    }
    check(texts("question", question=question, seed=seed, rounds=rounds)[""]["verdict"], claims)


@pytest.mark.parametrize("settings", [{}, {"seed": 3, "log_range": 2.0, "first_nudges": 4}], ids=label)
def test_the_study(settings):
    worst = {name: ensemble.worst for name, ensemble in sim.study(**settings).after.items()}
    means = {name: errors.mean() for name, errors in worst.items()}
    claims = {
        "Disagreement beats random on # of 20 seeds": lambda n: n == sum(worst["disagreement"] < worst["random"]),
        "a mean worst error of # m against # m": lambda *said: said == (means["disagreement"], means["random"]),
        "the lowest mean goes to @ (# m), ahead of disagreement on # seeds": lambda name, mean, wins: (
            mean == means[NAMES[name]] == min(means.values())
            and wins == sum(worst[NAMES[name]] < worst["disagreement"])
        ),
    }
    check(texts("study", **settings)[""]["verdict"], claims)


def band_of(value, edges):
    return "abc"[sum(value >= edge for edge in edges)]


def tour_key(title, settings):
    """The right option at a step, and the claims that its answer may make."""
    if title == "More data":
        small, large = (sim.analyse(**pick(settings, LOG) | {"episodes": n}).fits["state"] for n in (1000, 200_000))
        return band_of((TRUTH - large.slope) / (TRUTH - small.slope), (0.1, 0.5)), {
            "The slope goes from # to #": lambda *said: said == (small.slope, large.slope),
            "leaves a gap of # m": lambda gap: gap == TRUTH - large.slope,
            "while its standard error goes from # to #": lambda *s: s == (small.standard_error, large.standard_error),
            "More data cuts chance error, not bias": abs(large.slope - small.slope) < 0.1,
        }
    log, seed = analysed(settings), settings["seed"]
    fit, figures, worst = log.fits["state"], spent(0, seed=seed).readouts(), worst_errors(spent(2, seed=seed))
    right = {
        "What the log says": band_of(TRUTH, (0.5, 1)),
        "The hidden cause": band_of(log.fits["wind"].slope, (0.5, 1)),
        "Watch longer": band_of(log.fits["belief"].slope, (0.5, 1)),
        "Toss a coin": band_of(fit.slope, (0.5, 1)),
        "Too much noise": band_of(fit.slope - slope_of(settings, noise=0.5), (-0.1, 0.1)),
        "Beyond the log": band_of(figures["error_beyond"] / figures["spread_beyond"], (2, 5)),
        "Choose the experiment": "abc"[np.argmin(list(worst.values()))],
    }
    asides = {
        "A hidden cause of both the nudge and the distance is a confounder": log.setup.who == "operator",
        "It says # m, against the true # m": lambda *said: said == (log.fits["belief"].slope, TRUTH),
        "Its belief leaves # % of the wind’s variance hidden": lambda share: share == 100 * log.unexplained_belief,
        "the operator still acts on that part": log.fits["belief"].closed_form < TRUTH - 0.1,
        "Its see-error is # m and its do-error # m": lambda *said: said == (fit.see_error, fit.do_error),
        "Randomising has a price: these balls end # m off course": lambda cost: cost == log.log_cost,
    }
    of_cards = log_claims(settings) | wind_claims(settings) | ensemble_claims(settings["rounds"], seed=seed)
    return right[title], of_cards | asides


@pytest.mark.parametrize("world", [{}, {"walls": False, "seed": 999_999}, {"episodes": 30, "seed": 7}], ids=label)
@pytest.mark.parametrize("step", range(1, len(STEPS) + 1))
def test_the_tour(step, world):
    frames = texts("tour", step=step, **world)
    right, claims = tour_key(frames["none"]["title"], DEFAULTS | world | preset(step))
    assert "verdict" not in frames["none"]
    for guess in "a", "b", "c", "skip":
        text = frames[guess]
        check(text["verdict"], claims)
        assert text["outcome"].startswith("Right") == (guess == right)
        assert text["outcome"].endswith(f": {text[f'option_{right}'].lower()}.")


@pytest.mark.parametrize("case", range(13))
def test_each_choice_in_each_case(case):
    deck = standard_cases()
    problem = deck.problem(case - 1) if case else two_bit_problem()
    frames = texts("case", deck_parts(deck), case=case)
    for chosen, letter in [*enumerate("abc"[: len(problem.risks)]), (None, "s")]:
        check(frames[letter]["verdict"], case_claims(problem, chosen))
        check(frames[letter]["seen"], outcome_claims(problem, chosen))


def case_claims(problem, chosen):
    risks, now = problem.risks, problem.risk_now
    world, question = problem.world_information, problem.question_information
    return {
        "Stopping leaves the risk at # nats": lambda risk: chosen is None and risk == now,
        "no experiment would visibly lower it": now - min(risks) < 0.001,
        "This case is a near tie: whichever you run, the risk ends at about # nats": lambda risk: (
            risk == risks[chosen] and np.ptp(risks) < 2e-4
        ),
        "@ is the best choice: it takes the risk from # to # nats": lambda letter, *said: (
            letter == "ABC"[chosen] and risks[chosen] == risks.min() and said == (now, risks[chosen])
        ),
        "@ leaves a risk of # nats": lambda letter, risk: letter == "ABC"[chosen] and risk == risks[chosen],
        "where @ would leave #": lambda letter, risk: risk == by_letter(risks, letter) == risks.min(),
        "@ teaches most about the world, yet @ teaches more about the question": lambda broad, sharp: (
            by_letter(world, broad) == world.max() and by_letter(question, sharp) > by_letter(question, broad)
        ),
    }


def by_letter(figures, letter):
    return figures["ABC".index(letter.strip())]


def outcome_claims(problem, chosen):
    def follows_bayes(outcome, chance, before, after):
        joint = problem.weights * problem.tables[chosen, :, problem.outcomes[chosen].index(outcome)]
        expected = joint.sum(), problem.weights @ problem.answers, joint @ problem.answers / joint.sum()
        return (chance, before, after) == tuple(100 * share for share in expected)

    return {
        "With no experiment there is no outcome, and the weights stay as they were": chosen is None,
        "One run of your experiment gave “@”, which had a chance of # %. With the weights updated, the chance of “yes” "
        "goes from # % to # %. The score uses the exact risk, never this one outcome": follows_bayes,
    }
