"""Settings at which every part has something to show."""

from nudgelab.app.page.schema import opened

BUSY = opened({"rounds": 2, "own": [-3, 0, 1, 3, 2], "question": 2.0, "episode": 4, "step": 2, "case": 2})
BUSY |= {"rolls": [0.5, -0.3, 0.2, -0.6, 0.4, 0.1, -0.2, 0.7, -0.5, 0.3]}
