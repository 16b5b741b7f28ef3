"""All of Qt: the tray, notifications, the inbox and settings."""
