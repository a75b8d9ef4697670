"""The cases of "Which experiment?": the deck, each case as a story, and the verdict on a choice."""
