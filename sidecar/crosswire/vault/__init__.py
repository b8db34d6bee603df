"""The vault on disk: where it is, which files count, when they change, and the user data kept in it."""
