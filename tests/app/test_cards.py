"""The cards from Python. What they do in a browser is in tests/browser/test_embedding.py."""

import json
import subprocess
import sys

import pytest
from nudgelab.app import EnsembleCard, LogCard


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
    start = json.loads(EnsembleCard(log_range=1.2).__panel__().start)
    assert start["values"]["view"] == "ensemble"
    assert list(start["blocks"]) == ["ensemble?log_range=1.2&first_nudges=12&seed=0&rounds=0"]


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
