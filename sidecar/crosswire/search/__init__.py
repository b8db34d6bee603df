"""Finding notes by their words, meaning and relations, and finding work that is planned twice."""
