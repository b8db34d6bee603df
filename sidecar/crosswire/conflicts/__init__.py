"""One module a rule. A rule looks at a change and says which of its findings are to be replaced, and by what."""
