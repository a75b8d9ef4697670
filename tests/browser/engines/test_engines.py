"""A short visit to each edition in Firefox and in WebKit, which is Safari's engine."""

import pytest
from support.widget import report_for

# Moves some sliders, waits for every part and plot, and gives the readouts.
VISIT = """
const [sliders] = arguments, deadline = Date.now() + 80_000;
const showing = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
const settled = async () => {
  do await new Promise((resolve) => setTimeout(resolve, 50));
  while (Date.now() < deadline && (!window.nudgelab || showing("[data-part][aria-busy=true]").length));
};
return (async () => {
  await settled();
  for (const [name, value] of Object.entries(sliders)) {
    const slider = showing(`input[data-setting=${name}]`)[0];
    slider.value = value;
    for (const type of ["input", "change"]) slider.dispatchEvent(new Event(type, { bubbles: true }));
    await settled();
  }
  return {
    readouts: Object.fromEntries(showing("[data-readout]").map((each) => [each.dataset.readout, each.textContent])),
    plots: showing("[data-plot]").map((host) => Boolean(nudgelab.plotAt(host)?.view)),
    trouble: showing(".notice, .trouble span:not(:empty), [data-status=waiting] > progress")
      .map((each) => each.outerHTML),
  };
})();
"""


@pytest.mark.parametrize(("edition", "seed"), [("served", "2"), ("exported", "0"), ("site", "2")])
def test_the_figures_and_plots_follow_the_controls(engine, request, edition, seed):
    sliders = {"noise": "1", "watched": "12"}
    engine("Navigate", url=f"{request.getfixturevalue(edition)}?view=log&seed={seed}")
    seen = engine("ExecuteScript", script=VISIT, args=[sliders])
    assert not seen["trouble"]
    assert (
        "slope_state" in seen["readouts"] and seen["readouts"].items() <= report_for(sliders | {"seed": seed}).items()
    )
    assert seen["plots"] and all(seen["plots"])
