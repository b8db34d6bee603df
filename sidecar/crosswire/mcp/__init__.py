"""The MCP edge: each tool is one call of an operation."""
