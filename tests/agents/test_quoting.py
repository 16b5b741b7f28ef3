import pytest

from sayso.agents.quoting import command_line, is_sayso_hook


@pytest.mark.parametrize(
    ("folder", "platform", "powershell", "program"),
    [
        ("/my $bin/", "linux", True, "'/my $bin/sayso-hook.exe'"),
        ("C:\\bin\\", "win32", True, "C:/bin/sayso-hook.exe"),
        ("C:\\my $bin\\", "win32", False, "'C:/my $bin/sayso-hook.exe'"),
        ("C:\\my $bin\\", "win32", True, "& 'C:/my $bin/sayso-hook.exe'"),
        ("C:\\O'Neil’s $\\", "win32", True, "& 'C:/O''Neil’’s $/sayso-hook.exe'"),
        ("C:\\José\\", "win32", False, "C:/José/sayso-hook.exe"),
        ("C:\\José O'Neil\\", "win32", False, 'C:/"José O\'Neil/sayso-hook.exe"'),
    ],
)
def test_a_command_is_quoted_for_its_shell_and_known_again(folder, platform, powershell, program):
    words = [folder + "sayso-hook.exe", "codex"]
    command = command_line(words, powershell=powershell, platform=platform)
    assert command == f"{program} codex"
    assert is_sayso_hook(command)
