"""How an agent and a room are shown and steered."""
