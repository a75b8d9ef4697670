"""python run.py bench [NAME ...]: run the named benchmarks, or all of them."""

import importlib
import sys

NAMES = ("page", "library", "choice", "question", "replay", "marks", "site", "live", "load")

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"No benchmark is called {unknown.pop()}. There are: {', '.join(NAMES)}.")
for name in sys.argv[1:] or NAMES:
    print(f"\n## {name}\n", flush=True)
    importlib.import_module(f"benchmarks.{name}").main()
