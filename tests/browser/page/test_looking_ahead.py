"""What the control under the pointer would bring is fetched before it is used."""

import contextlib

from support.widget import report_for

# A server that other tests keep busy declines to work ahead, so this asks as if each block were needed.
_AS_IF_NEEDED = """() => {
  const { store } = nudgelab, { source } = store;
  window.missed = [];
  window.fetching = 0;
  store.source = (key, request) => {
    if (!request.isAhead) missed.push(key);
    fetching += 1;
    return source(key, { ...request, isAhead: false }).finally(() => setTimeout(() => (fetching -= 1), 100));
  };
}"""


def test_a_section_a_new_world_and_the_tour_need_nothing_more_once_they_were_pointed_at(open_page, served):
    widget = open_page(served)
    page = widget.page
    page.evaluate(_AS_IF_NEEDED)

    @contextlib.contextmanager
    def pointing_at(control):
        control.hover()
        widget.idle().page.wait_for_function("!fetching")
        yield control
        widget.settled()

    with pointing_at(page.locator("[data-section=worlds] > summary")) as summary:
        summary.click()
    with pointing_at(widget.control("slider", "Friction")) as slider:
        slider.press("ArrowRight")
    assert "friction" in widget.query()
    assert widget.readouts()["slope_state"] == report_for(widget.query())["slope_state"]
    with pointing_at(widget.control("link", "Guided tour")) as link:
        link.click()
    assert page.evaluate("missed") == []
