"""Going to another world, and coming back."""

from playwright.sync_api import expect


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
