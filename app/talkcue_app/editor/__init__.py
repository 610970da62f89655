"""The editor window. Importing this package loads nothing: the engine process imports `tasks` from it."""
