"""The Scheduled page: when bots come back."""
