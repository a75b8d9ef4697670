"""The experiment-choice cases as a benchmark for language models. Only `task` and `logs` need the llm extra."""
