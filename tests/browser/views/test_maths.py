"""The maths, served and in an exported file."""

from playwright.sync_api import expect


def test_the_equations_are_laid_out_and_follow_the_noise(open_page, either):
    widget = open_page(f"{either}?open=maths", width=320)
    maths = widget.page.locator("[data-part=maths]")
    maths.get_by_role("slider").fill("0.35")
    widget.settled().shows(free_share="55 %")
    expect(maths.locator("mn[data-text=formula]").first).to_have_text("0.80")
    above, below = (each.bounding_box() for each in maths.locator("mfrac").first.locator("> *").all())
    assert above["y"] + above["height"] <= below["y"]
    maths.get_by_text("How much noise").click()
    expect(maths.locator("[data-text=even_noise]")).to_have_text("0.31", use_inner_text=True)
    assert widget.page.evaluate("document.documentElement.scrollWidth") <= 320
