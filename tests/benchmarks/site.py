"""The site in Chromium, on loopback: from a change of settings until its figures are painted, with an empty cache."""

import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from support.chromium import chromium
from support.servers import nudgelab, static_host
from support.widget import Widget

VISITS = 3
STUDY = {"open": ["study"]}
STEPS = [  # None is not timed: it only starts a long job.
    ("steps watched, a jump (a file)", {"watched": 16}),
    ("the first new seed, with Python's start", {"seed": 1}),
    *(("a new seed", {"seed": seed}) for seed in (2, 3, 4)),
    *(("a new world", {"gust": gust}) for gust in (0.4, 0.5, 0.6)),
    (None, STUDY),
    ("a new seed that overtakes the study", {"open": [], "seed": 5}),
    ("the study of 20 seeds", STUDY),
]
TIME = """async (changes) => {
  const start = performance.now();
  nudgelab.act(changes);
  do await new Promise(requestAnimationFrame);
  while ([...document.querySelectorAll("[aria-busy=true]")].some((part) => part.checkVisibility()));
  if (document.querySelector("[data-status=failed]")) throw new Error("A part failed.");
  return performance.now() - start;
}"""


def main():
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, static_host(folder) as host, chromium() as browser:
        nudgelab("export", "--site", folder, check=True)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
        for _ in range(VISITS):
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(host)
            Widget(page).settled()
            for name, changes in STEPS:
                page.wait_for_timeout(500)
                if name:
                    times[name].append(page.evaluate(TIME, changes))
                else:
                    page.evaluate("(changes) => nudgelab.act(changes)", changes)
            page.close()
    print(f"{'the folder':<44}{size / 1e6:7.1f} MB")
    for name, each in times.items():
        print(f"{name:<44}{statistics.median(each):7.0f} ms, at best {min(each):.0f}")
