"""Pages whose scripts run, in QtWebEngine. Only the launcher belongs in the tray's process."""
