"""The nudgelab command. Only the subcommand that runs is imported."""
