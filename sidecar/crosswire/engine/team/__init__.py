"""The work of the team tier, which is imported only once a server is in use."""
