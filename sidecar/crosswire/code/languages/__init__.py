"""One module a language, each with a `LANGUAGE`. `code/language.py` says which files it reads."""
