"""One module for each subcommand. They import heavy packages late, so that `--help` is quick."""
