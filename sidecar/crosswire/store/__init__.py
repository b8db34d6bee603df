"""SQLite: the schema and every SQL statement. A module with a `create_tables` function owns those tables."""
