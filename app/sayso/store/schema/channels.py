"""What went out to phones, and came back."""
