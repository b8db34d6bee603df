"""One module a command, each with a `command`. Only the one that is run gets imported."""
