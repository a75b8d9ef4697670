"""What is asked and what is right: questions, answer keys, verdicts and ranks. There is no markup here."""
