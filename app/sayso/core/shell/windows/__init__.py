"""PowerShell and cmd, read into the same commands as Bash."""
