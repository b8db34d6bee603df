"""What git knows of a repository. Nothing here writes to it, fetches, or runs a program that it names."""
