"""How the CLI and the MCP server reach the engine: through the running sidecar, or else in their own process."""
