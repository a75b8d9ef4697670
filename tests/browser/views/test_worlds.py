"""Going to another world, and coming back."""

import pytest
from playwright.sync_api import expect
from support.servers import static_host
from support.widget import Widget

pytestmark = pytest.mark.plots_on_demand


def test_one_click_goes_to_another_world_and_one_comes_back(open_page, served):
    widget = open_page(f"{served}?view=log&open=worlds").press("Cancel half the wind")
    assert "−0.58 m, which has the wrong sign" in widget.sentence("worlds")
    widget.slide("Friction", 0.7)
    expect(widget.control("button", "Cancel half the wind")).to_have_attribute("aria-pressed", "false")
    widget.page.get_by_role("button", name="The lesson’s world", exact=True).click()
    assert widget.query() == {"view": "log", "open": "worlds"}


def test_the_notice_names_what_differs_and_restores_what_is_not_fixed(open_page, served):
    widget = open_page(f"{served}?view=adjust&gust=0.5&friction=0.7&hide=gust")
    notice = widget.page.locator(".world-notice")
    assert "Gust: 0.50" in notice.inner_text() and "cancelled" not in notice.inner_text()
    widget.press("Restore the lesson’s world")
    assert widget.query() == {"view": "adjust", "gust": "0.5", "hide": "gust"}
    expect(notice.get_by_role("button")).to_have_count(0)


def press_in_place(widget, name):
    """How far the button moves under the pointer, in pixels."""
    button = widget.scope.get_by_role("button", name=name, exact=True)
    button.evaluate("(button) => button.scrollIntoView({ block: 'center' })")
    before = button.bounding_box()["y"]
    button.click()
    widget.settled()
    return abs(button.bounding_box()["y"] - before)


def test_the_notice_shows_at_the_top_of_a_link_and_beside_the_controls_which_stay_still(open_page, served):
    widget = open_page(f"{served}?view=log&open=worlds&gust=0.5", viewport={"width": 375, "height": 667})
    at_top, beside = widget.page.locator(".world-notice").all()
    expect(at_top).to_be_in_viewport(ratio=1)
    for anchoring in ("auto", "none"):  # Safari has none.
        widget.page.add_style_tag(content=f"* {{ overflow-anchor: {anchoring} }}")
        assert press_in_place(widget, "The lesson’s world") < 2
        expect(beside).to_be_hidden()
        assert press_in_place(widget, "A storm on ice") < 2
        expect(beside).to_be_in_viewport()


def test_in_a_fitted_frame_the_notice_at_the_top_waits_until_it_is_looked_at(open_page, served, tmp_path):
    frame = f'<iframe src="{served}?view=log&open=worlds" width="700" height="2500"></iframe>'
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{frame}')
    with static_host(tmp_path) as course:
        page = open_page(course, settle=False).page
        widget = Widget(page, page.frames[1]).settled()
        widget.control("slider", "Friction").scroll_into_view_if_needed()
        before = widget.plot("log").bounding_box()["y"] + page.evaluate("scrollY")
        at_top, beside = widget.slide("Friction", 0.7).scope.locator(".world-notice").all()
        expect(beside).to_be_in_viewport()
        assert widget.plot("log").bounding_box()["y"] + page.evaluate("scrollY") == before
        page.evaluate("scrollTo(0, 0)")
        expect(at_top).to_be_in_viewport()
