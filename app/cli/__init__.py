"""The nudgelab command. Each subcommand imports its work when it runs, so only a server waits for Panel."""
