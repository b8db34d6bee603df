"""The work of the tiers that read git: joining what `git/` finds with the graph. Imported only when there is some."""
