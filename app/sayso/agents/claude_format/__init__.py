"""What the agents share that copy Claude Code's hook format.

Such an agent subclasses `ClaudeFormat`, fills in its names and limits, and overrides the few
methods in which it departs from the format.
"""
