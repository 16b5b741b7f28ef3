"""Recognising a run of a project's tests, and a failure in what it printed."""

import re

_RUNNERS = (
    r"pytest|py\.test|unittest|tox|nox|jest|vitest|mocha|ava|karma|rspec|phpunit|pest|bats|ctest"
    r"|nextest|gotestsum|behave"
)
_BUILD_TOOLS = (
    r"npm|pnpm|yarn|bun|deno|node|turbo|nx|go|cargo|make|just|task|mise|mvnw?|gradlew?|dotnet|mix"
    r"|swift|zig|dart|flutter|rake|rails|composer|bazel|sbt|lein|cabal|stack|hatch|poe|meson"
    r"|xcodebuild|playwright|manage\.py|artisan"
)
_LAUNCHERS = (
    r"npx|bunx|uvx?|poetry|pipenv|pdm|bundle|python[\d.]*|pnpm|yarn|timeout|time|env|bash|sh"
)
# The runner stands where a program does, so that `cat pytest.ini` is no test run.
_TEST_COMMAND = re.compile(
    rf"(?:^|[;&|(\n])[ \t]*(?:\w+=\S* |(?:\S*/)?(?:{_LAUNCHERS}) (?:run |exec |-\S+ |\d+ )*)*"
    rf"(?:[\w./-]*/)?(?:(?:{_RUNNERS}|(?:run[_-]?)?tests?\.(?:sh|py))(?=\s|$|[;&|)])"
    rf"|(?:{_BUILD_TOOLS})(?: [^\s;&|]+){{0,6}}? "
    r"(?:--|[\w:-]*:)?(?:test|nextest)s?(?=[\s:;&|)-]|$))"
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FAILURES = re.compile(
    r"(?<![\w.=])[1-9]\d* (?:tests? |specs? )?(?:failed|failing|failures?|fail)\b(?![=:] ?0)"
    r"|\b(?:failures|failed|fail)[=:] ?[1-9]|^# fail [1-9]|^ *(?:--- )?fail(?:ed)?\b(?![=:]? 0)"
    r"|^not ok \d|test result: failed|\btests? failed\b",
    re.MULTILINE,
)
_NO_FAILURES = re.compile(r"\b(?:0|no) tests? failed")


def runs_tests(command: str) -> bool:
    return bool(_TEST_COMMAND.search(command))


def shows_failures(output: str) -> bool:
    """Whether a test runner's output, in lower case, reports a test that failed."""
    return bool(_FAILURES.search(_NO_FAILURES.sub("", _COLOUR.sub("", output))))
