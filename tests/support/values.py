"""Values that a setting must refuse."""

from nudgelab.app.settings.text import as_text


def bad_texts(spec):
    """Nonsense, and the nearest values that the setting does not allow."""
    texts = ["9" * 400_001] if spec["kind"] == "text" else ["9" * 400, "<script>", "nan", "inf", "1e999", "²"]
    if spec["kind"] == "number":
        step = spec["step"]
        texts += [as_text(value) for value in (spec["min"] - step, spec["max"] + step, spec["min"] + step / 2)]
    if spec["kind"] == "numbers":
        texts += [as_text(spec["max"] + 0.01), as_text(spec["min"] - 0.01), as_text([0] * (spec["most"] + 1))]
    return texts
