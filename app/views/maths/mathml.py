"""MathML from a short notation, so that the template's equations can be read.

Tokens are separated by spaces. `{ … }` groups, `frac` takes the next two terms, `sqrt` the next one, and `$name` is
the frame's text of that name. A token may end in `²` or `⊥`.
"""

from collections.abc import Iterator

from markupsafe import Markup

_LAYOUTS = {"frac": ("mfrac", 2), "sqrt": ("msqrt", 1)}


def _term(token: str, rest: Iterator[str]) -> str:
    if token == "{":
        return f"<mrow>{''.join(_term(each, rest) for each in iter(rest.__next__, '}'))}</mrow>"
    if token in _LAYOUTS:
        tag, count = _LAYOUTS[token]
        return f"<{tag}>{''.join(_term(next(rest), rest) for _ in range(count))}</{tag}>"
    if token.endswith("²"):
        return f"<msup>{_term(token[:-1], rest)}<mn>2</mn></msup>"
    if token.endswith("⊥"):
        return f"<msub>{_term(token[:-1], rest)}<mo>⊥</mo></msub>"
    if token.startswith("$"):
        return f'<mn data-text="{token[1:]}"></mn>'
    if token in "()[]|":
        return f'<mo stretchy="false">{token}</mo>'
    tag = "mn" if token[0].isdigit() else "mi" if token[0].isalpha() else "mo"
    return f"<{tag}>{token}</{tag}>"


def inline(notation: str) -> Markup:
    """Punctuation that follows a formula goes inside it, or a line could break between the two."""
    tokens = iter(notation.split())
    return Markup(f"<math>{''.join(_term(token, tokens) for token in tokens)}</math>")


def equation(*stretches: str) -> Markup:
    """Browsers do not break a formula across lines, so each stretch is one of its own."""
    return Markup(f'<p class="equation">{"".join(map(inline, stretches))}</p>')
