"""A hall of phones on loopback: how soon each sees a new step, and has its vote or its roll counted."""

import asyncio
import random
import tempfile
import time

import numpy as np
import psutil
from nudgelab.sim.play import BALLS
from support.hall import Phone, Teacher, live_server

PHONES = 300
BUDGET_MS = 250


async def took(start, work):
    await work
    return time.perf_counter() - start


async def play(phone, dice):
    """A ball rolls for 2 s, and the next is aimed in up to 1 s more."""
    nudges, seconds = [], []
    for ball in range(BALLS):
        await asyncio.sleep(dice.uniform(2, 3) if ball else dice.uniform(0, 3))
        nudges.append(dice.randint(-20, 20) / 20)
        seconds.append(await took(time.perf_counter(), phone.roll(nudges)))
    return seconds


async def run(server):
    dice, teacher = random.Random(0), await Teacher.join(server)
    phones = [await Phone.join(server) for _ in range(PHONES)]
    projector = asyncio.create_task(teacher.until(lambda view: "tossed" in view["flags"], seconds=600))
    seconds = {"sees a new step, case or game": [], "vote counted, all voting at once": [], "sees the reveal": []}
    steps, votes, reveals = seconds.values()

    async def everyone(work):
        start = time.perf_counter()
        return await asyncio.gather(*(took(start, work(phone)) for phone in phones))

    async def shown(words, part, **settings):
        waiting = everyone(lambda phone: phone.sees(words))
        return (await asyncio.gather(waiting, teacher.show(part, **settings)))[0]

    places = [("tour", "step", step) for step in range(1, 13)] + [("case", "case", n) for n in (1, 2, 3)]
    for part, setting, number in places:
        steps += await shown(f"{setting.title()} {number}<", part, **{setting: number})
        votes += await everyone(lambda phone: phone.vote(dice.choice("abc")))
        reveals += await shown("· The answer", part, revealed=True, **{setting: number})
        await asyncio.sleep(0.3)
    steps += await shown("Be the operator", "play")
    seconds["roll counted, all playing"] = np.ravel(await asyncio.gather(*(play(phone, dice) for phone in phones)))
    await teacher.send(do="toss")
    assert f"{PHONES * BALLS:,} balls" in (await projector)["count"]
    return seconds


def main():
    with tempfile.TemporaryDirectory() as folder, live_server(folder) as server:
        # The server works out the tour's answers in its first seconds, while a class sits down.
        while psutil.Process(server.process.pid).cpu_percent(1) > 2:
            pass
        seconds = asyncio.run(run(server))
    print(f"{f'{PHONES} phones, no errors':<36}{'count':>7}{'median':>10}{'95 %':>10}{'slowest':>10}")
    for name, each in seconds.items():
        figures = np.percentile(each, [50, 95, 100]) * 1000
        over = f"  over the budget of {BUDGET_MS} ms" if figures[1] > BUDGET_MS else ""
        print(f"{name:<36}{len(each):>7}" + "".join(f"{ms:7.0f} ms" for ms in figures) + over)
