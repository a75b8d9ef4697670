"""A reply as plain lines, without its private reasoning and its Markdown, LaTeX, HTML or JSON."""

import re
import unicodedata

_THINKING_TAG = re.compile(
    r"[<\[◁](/?)(?:think|thinking|thought|reasoning|reflection|analysis|scratchpad)[>\]▷]", re.IGNORECASE
)
# Each pattern scans a bounded stretch or consumes what it scans, so the time is linear in the reply's length.
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"[^\S\n]+", " "),
        (r'"(?:final[ _]?)?(?:answer|choice|action_id)" ?:\s{0,9}"([^"\n]{0,200})"', r"\nANSWER: \1\n"),
        (r"<(?:final_?)?answer>", "\nANSWER: "),
        (r"</(?:final_?)?answer>|<br ?/?>|</p>|<\|[^|<>\n]{1,30}\|>|</s>|<end_of_turn>", "\n"),
        (r"</?(?:b|i|u|p|em|strong|code|span|div|mark|h\d)(?: [^<>\n]{0,80}=[^<>\n]{0,80})>", ""),
        (r"(?-i:<b>)|</b>|</?(?:i|u|p|em|strong|code|span|div|mark|h\d)>|```[a-z]{0,12}\n", ""),
        (r"~~[^~\n]{1,200}~~", ""),
        (r"\\(?:boxed|fbox)", " BOXED: "),
        (r"\\approx", "≈"),
        (r"\\(?:text[a-z]{0,4}|math[a-z]{2,4}|operatorname|boldsymbol|bf|displaystyle|left|right)\b", ""),
        (r"\\q?quad|\\[ ,;:!]", " "),
        (r"\\[()\[\]]|[*_`#$\"“”{}<>\[\]\u200b\ufeff]", ""),
        (r"(?<![a-z])['‘’]|['‘’](?![a-z])", ""),
        ("’", "'"),
    )
]


def plain_lines(reply: str) -> list[str]:
    """The lines that say something. There are none if the reply ends inside its reasoning."""
    text = unicodedata.normalize("NFKC", _without_thinking(reply))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return [" ".join(line.split()) for line in text.splitlines() if any(map(str.isalnum, line))]


def _without_thinking(reply: str) -> str:
    reply = reply.replace("<|channel|>analysis", "<think>").replace("<|channel|>final", "</think>")
    first, *rest = _THINKING_TAG.split(reply)
    said, thinking = [first], False
    for closes, text in zip(rest[::2], rest[1::2], strict=True):
        if closes and not thinking:
            said.clear()  # some chat templates put the opening tag in the prompt
        thinking = not closes
        if closes:
            said.append(text)
    return "" if thinking else "\n".join(said)
