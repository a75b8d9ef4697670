"""The cards from Python. What they do in a browser is in tests/browser/test_embedding.py."""

import asyncio
import json
import subprocess
import sys

import panel as pn
import pytest
from nudgelab.app import EnsembleCard, LogCard
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import request_for
from panel.models.esm import ReactiveESM


@pytest.mark.parametrize("values", [{"noise": 9}, {"noise": 0.33}, {"who": "me"}, {"own": [4]}, {"nosie": 0.1}])
def test_a_bad_setting_is_refused_by_name(values):
    with pytest.raises(ValueError, match=next(iter(values))):
        LogCard(**values)


def test_cards_share_settings_only_when_asked():
    one, other = LogCard(hide=["noise"]), LogCard()
    linked = EnsembleCard(settings=one.settings)
    one.settings.seed = 4
    assert (other.settings.seed, other.settings.hide, linked.settings.seed) == (0, [], 4)


def test_a_card_starts_with_its_first_frame():
    start = json.loads(EnsembleCard(log_range=1.2).__panel__().start)["card"]
    assert start["settings"]["view"] == "ensemble"
    assert list(start["blocks"]) == ["ensemble?log_range=1.2&first_nudges=12&seed=0&rounds=0", "plots"]


def test_a_card_displays_in_a_notebook():
    cell = """
import panel as pn
from nudgelab.app import LogCard
pn.extension()
bundle, _ = LogCard(noise=0.35)._repr_mimebundle_()
assert "data-readout" in bundle["text/html"], bundle
"""
    shell = f"from IPython import InteractiveShell; InteractiveShell.instance().run_cell({cell!r}).raise_error()"
    result = subprocess.run([sys.executable, "-c", shell], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-2000:]


def test_a_new_range_from_python_starts_over_as_the_slider_does():
    card = EnsembleCard(rounds=2)
    card.settings.log_range = 1.2
    assert card.settings.rounds == 0


def test_a_card_is_answered_where_panel_speaks_through_ipywidgets(monkeypatch):
    """As in VS Code, where a card hung: Panel sent its messages to a document that the widget did not show."""
    card = LogCard()
    widget, sent = pn.ipywidget(card), []
    monkeypatch.setattr(widget, "send", lambda content: sent.append(content["payload"]))
    key = request_for(PageConfig(), "log", card.settings.as_dict() | {"watched": 12, "seed": 41}).key
    (model,) = widget._model.select({"type": ReactiveESM})

    async def kernel():
        for message in {"settings": {"watched": "12"}}, {"ask": key, "ahead": False}:
            values = {"type": "map", "entries": [["model", {"id": model.id}], ["data", json.dumps(message)]]}
            event = {"type": "event", "name": "data_event", "values": values}
            content = {"event": "jsevent", "kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
            widget._handle_custom_msg(content, [])
        async with asyncio.timeout(30):
            while not any(key in each and "block" in each for each in sent):
                await asyncio.sleep(0.05)

    asyncio.run(kernel())
    assert card.settings.watched == 12
    card.settings.noise = 0.35
    assert '{"settings": {"noise": "0.35"}}' in sent[-1].replace("\\", "")
