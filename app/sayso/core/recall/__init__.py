"""What a turn starts with: notes, skills and its plan."""
