"""The scores of baselines, a class and language models on a set of cases, side by side."""
