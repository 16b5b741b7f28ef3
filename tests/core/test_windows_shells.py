import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.core.shell import Redirect, means_the_same_in_bash, parse_cmd, parse_powershell


def lines(script):
    return ["|".join(command.words) for command in script.commands if command.words]


POWERSHELL = {
    r"cd .\repo\; git push --force origin main": [
        "Set-Location|.\\repo\\", "git|push|--force|origin|main"
    ],
    "npm test && git push || echo no": ["npm|test", "git|push", "echo|no"],
    "git checkout -- a.txt # why": ["git|checkout|--|a.txt"],
    "git log -5 HEAD~2...HEAD": ["git|log|-5|HEAD~2...HEAD"],
    "git stash drop stash@{0}": ["git|stash|drop|stash@{0}"],
    'npx @scope/tool --name="a b" -m\'c d\'': ["npx|@scope/tool|--name=a b|-mc d"],
    r'& "C:\Program Files\Git\git.exe" push -f': [r"C:\Program Files\Git\git.exe|push|-f"],
    "icacls x --% /grant a:(F)": ["icacls|x|/grant|a:(F)"],
    "Start-Process git -ArgumentList 'push','-f' -Wait": ["git|push|-f"],
    # Aliases, abbreviations and the order of parameters.
    "ri -r -fo -ea Stop -Path a,'b c'": ["Remove-Item|a|b c|-Recurse|-Force|-ErrorAction=Stop"],
    "del -LiteralPath:a -Recurse:$false -WhatIf:$false": ["Remove-Item|a"],
    "rm -rf a b": ["Remove-Item|a|b|-rf"],
    "mv -Destination new -Path old": ["Move-Item|old|new"],
    r"ren src\a.txt b.txt": [r"Rename-Item|src\a.txt|src\b.txt"],
    "gci src *.log -r": ["Get-ChildItem|src|-Recurse|-Filter=*.log"],
    "$p = @{Path = 'a'; Recurse = $true}; ri @p": ["Remove-Item|a|-Recurse"],
    # Quotes and escapes.
    "r`m a` b 'it''s' \"say `\"hi`\"\"": ["Remove-Item|a b|it's|say \"hi\""],
    "rm –Recurse “é ü” ‘b’": ["Remove-Item|é ü|b|-Recurse"],
    'rm "Kim’s notes"': ["Remove-Item|Kim’s notes"],
    "rm `\r\n  a\r\nrm b": ["Remove-Item|a", "Remove-Item|b"],
    "echo 'rm a; rm b' <# rm c #>": ["echo|rm a; rm b"],
    # Variables.
    r'$P = "$env:UserProfile\Documents"; rm $p': [r"Remove-Item|${HOME}\Documents"],
    "$a = 'x', 'y'; $a += 'z'; rm $a": ["Remove-Item|x|y|z"],
    r"$d = 'D:'; rm ($d + '\a') (Join-Path $Home b) '$d'": [r"Remove-Item|D:\a|$HOME/b|$d"],
    r'foreach ($n in "a", "b") { rm "old\$n" }': [r"Remove-Item|old\a", r"Remove-Item|old\b"],
    "$g = 'git'; & $g push": ["git|push"],
    # Commands inside others.
    "if (Test-Path a) { rm a } else { try { rm b } catch {} }": [
        "Test-Path|a", "Remove-Item|a", "Remove-Item|b"
    ],
    'echo "gone: $(rm a)"': ["echo|gone: $(rm a)", "Remove-Item|a"],
    "function f { rm a }; & { rm b }": ["Remove-Item|a", "Remove-Item|b"],
    r"[System.IO.Directory]::Delete('C:\a', $true)": [r"Remove-Item|C:\a|-Recurse"],
}  # fmt: skip


@pytest.mark.parametrize("source", POWERSHELL)
def test_powershell_is_read_as_its_commands(source):
    script = parse_powershell(source)
    assert (lines(script), script.clean) == (POWERSHELL[source], True)


@pytest.mark.parametrize(
    "source",
    [
        "gci old | rm",
        "gci old | % { rm $_.FullName }",
        "gci old | foreach { $_.Delete() }",
        "$files = gci old; rm $files",
        "$files = gci old; $files | rm",
        "foreach ($file in gci old) { rm $file.FullName }",
        "rm (gci old)",
    ],
)
def test_a_deletion_knows_the_listing_that_feeds_it(source):
    [removal] = (c for c in parse_powershell(source).commands if c.words[0] == "Remove-Item")
    assert [*removal.substitutions, removal.upstream][0].words == ["Get-ChildItem", "old"]


def test_what_is_written_and_where():
    here, _, value, redirected = parse_powershell(
        "@'\none\ntwo\n'@ | Out-File a; Set-Content -Value b -Path c; git log >> d 2>$null"
    ).commands
    assert (here.words, value.stdin) == (["echo", "one\ntwo"], "b")
    assert redirected.redirects == [Redirect(">>", "d"), Redirect(">", "/dev/null")]


@pytest.mark.parametrize("around", ["{} }}", "(" * 2_000 + "{}" + ")" * 2_000, "if ({}"])
def test_what_the_grammar_cannot_read_is_skimmed(around):
    script = parse_powershell(around.format("$x = ri -r a"))
    assert "Remove-Item|a|-Recurse" in lines(script)
    assert not script.clean


def test_values_and_loops_cannot_multiply_without_end():
    doubling = parse_powershell("$a = 'x'; " + '$a = "$a$a$a$a"; $b += $b, $a; ' * 60 + "rm $a $b")
    assert len("".join(doubling.commands[-1].words)) < 300_000
    loops = parse_powershell("foreach ($a in 1,2,3,4) { " * 20 + "rm $a" + "}" * 20)
    assert len(loops.commands) < 100


CMD = {
    r'cd /d D:\my work && rmdir/S/Q "a b" & del *.* 2>nul': [
        r"cd|D:\my work", "rd|/s|/q|a b", "del|*.*"
    ],
    r"set P=C:\x& del %p%\a %UserProfile%\b": [r"del|C:\x\a|${HOME}\b"],
    "if not exist a (r^d /s b) else del c": ["rd|/s|b", "del|c"],
    'if /i "%1" == "all" call git push -f': ["git|push|-f"],
    "for /d %i in (a* b) do @rd /s /q %i": ["rd|/s|/q|a*|b"],
    '@echo off\r\nrem del a\r\n:: del b\r\nstart "" /wait del ^\r\nc': ["echo|off", "del|c"],
    'echo "a & del b" ^& del c': ["echo|a & del b|&|del|c"],
    "echo it's & del a": ["echo|it's", "del|a"],
}  # fmt: skip


@pytest.mark.parametrize("source", CMD)
def test_cmd_is_read_as_its_commands(source):
    assert lines(parse_cmd(source)) == CMD[source]


@pytest.mark.parametrize("parse", [parse_powershell, parse_cmd])
def test_a_command_knows_its_line(parse):
    assert [command.line for command in parse("echo é\r\n\r\ndel a\r\n").commands] == [1, 3]


def test_cmd_has_pipes_and_redirects():
    first, second = parse_cmd("type a 2>&1 | sort > b").commands
    assert (second.upstream, first.redirects, second.redirects) == (first, [], [Redirect(">", "b")])


PIECES = [
    *"$@{}()[]'\"`|&;,=+.:%^<>#\n é’\0\ud800",
    "rm ",
    "foreach ",
    "in ",
    "if ",
    "for ",
    "-Path",
]


@given(st.lists(st.sampled_from([*PIECES, "a", "$a", "::", "Delete", "set ", "start ", " --% "])))
def test_no_text_makes_them_raise(pieces):
    for parse in (parse_powershell, parse_cmd):
        assert parse("".join(pieces)).complete


@pytest.mark.parametrize(
    ("command", "is_same"),
    [
        (r"git add .\src\a.py; git commit -m 'fix(a): b' && npm test 2>&1", True),
        (r"git add .\src\; git push", False),
        (r'git add "a\"; git push; \""', False),
        ("git add 'a’; git push; ‘'", False),
        (r"git add ..\other", False),
        (r"git add C:\other", False),
        ("rm a,/other", False),
    ],
)
def test_only_plain_commands_mean_the_same_in_both_shells(command, is_same):
    assert means_the_same_in_bash(command) is is_same
