"""The MCP server, through which any model can ask its person."""
