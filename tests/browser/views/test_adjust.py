"""The causal diagram, used by keyboard and by touch."""

from playwright.sync_api import expect
from support.widget import report_for


def variable(widget, name):
    return widget.scope.get_by_role("button", name=name, exact=True)


def test_the_keyboard_adjusts_and_keeps_its_place(open_page, served):
    widget = open_page(f"{served}?view=adjust").shows(slope_adjusted="0.13")
    wind = variable(widget, "wind")
    wind.press("Space")
    widget.settled().shows(slope_adjusted="1.47")
    expect(wind).to_be_focused()
    expect(wind).to_have_attribute("aria-pressed", "true")
    expect(widget.page.locator(".dag-open")).to_have_count(0)
    assert "back door is closed" in widget.sentence("adjust")
    widget.press("instrument", role="checkbox").shows(slope_instrument="1.38")
    assert widget.query() == {"view": "adjust", "adjust": "velocity,wind", "instrument": "true"}
    assert widget.readouts().items() <= report_for(widget.query()).items()
    variable(widget, "noise").press("Enter")
    assert "Positivity is lost" in widget.settled().sentence("adjust")


def test_on_a_phone_the_diagram_and_its_plot_share_the_screen(open_page, served):
    phone = {"viewport": {"width": 320, "height": 568}, "is_mobile": True, "has_touch": True}
    widget = open_page(f"{served}?view=adjust", **phone)
    variable(widget, "velocity").tap()
    assert "A back door is open" in widget.settled().sentence("adjust")
    assert open_page(widget.link()).readouts() == widget.readouts()
    top, plot = variable(widget, "wind").bounding_box(), widget.plot("estimate").bounding_box()
    assert top["height"] >= 24 and plot["y"] + plot["height"] - top["y"] < 568
    assert widget.page.evaluate("document.documentElement.scrollWidth") <= 320


def test_a_fixed_choice_cannot_be_pressed(open_page, served):
    expect(variable(open_page(f"{served}?view=adjust&hide=adjust"), "wind")).to_be_disabled()
