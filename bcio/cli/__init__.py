"""The `bcio` command. Each subcommand is the function `command` of one file."""
