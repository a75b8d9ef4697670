"""Faults of layout that any page can be searched for."""

# A drawing scales its text with it.
_SMALL_TEXT = """(least) => [...document.querySelectorAll("body *")].filter((each) => {
  const hasText = [...each.childNodes].some((node) => node instanceof Text && node.data.trim());
  if (!hasText || !each.checkVisibility() || each.closest(".unseen")) return false;
  return parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1) < least;
}).map((each) => each.outerHTML)"""

_COVERED_CONTROLS = """() => {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const overlap = (...elements) => {
    const [a, b] = elements.map((each) => each.getBoundingClientRect());
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  };
  const notices = shown(".notice:not(:empty)");
  return shown("a, button, input, select, summary")
    .filter((control) => notices.some((notice) => !notice.contains(control) && overlap(notice, control)))
    .map((control) => control.outerHTML);
}"""


def small_text(page, least=11):
    """The elements whose text is under `least` pixels high."""
    return page.evaluate(_SMALL_TEXT, least)


def covered_controls(page):
    """The controls that a notice lies over."""
    return page.evaluate(_COVERED_CONTROLS)
