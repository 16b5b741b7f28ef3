"""What may run unasked: rules, the gate that consults them, and queued actions."""
