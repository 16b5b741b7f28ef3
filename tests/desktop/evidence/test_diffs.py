import pytest

from sayso.desktop.evidence.readers.colouring import Role
from sayso.desktop.evidence.readers.diffs import diff_spans, read_diff

GIT = """diff --git a/a.py b/a.py
index 83db48f..bf269f4 100644
--- a/a.py
+++ b/a.py
@@ -9,2 +9,2 @@
 same
-old
+new
@@ -40 +40,0 @@ def f():
-gone"""


def shown(diff, folder=""):
    return [(line.number, line.text) for line in read_diff(diff.split("\n"), folder)]


def test_a_diff_gets_one_heading_for_each_file_and_line_numbers():
    assert shown(GIT) == [
        *((None, "a.py"), (9, " same"), (10, "-old"), (10, "+new")),
        *((None, " ⋯ def f():"), (40, "-gone")),
    ]


@pytest.mark.parametrize(
    ("diff", "heading"),
    [
        ("--- /shop/src/a.py\n+++ /shop/src/a.py\n@@ -1 +1 @@", "src/a.py"),
        ("--- /shopping/a.py\n+++ /shopping/a.py\n@@ -1 +1 @@", "/shopping/a.py"),
        ("--- /dev/null\n+++ b/a.py\n@@ -0,0 +1 @@", "a.py (new)"),
        ("--- a/a.py\n+++ /dev/null\n@@ -1 +0,0 @@", "a.py (deleted)"),
        ("--- a/a.py\n+++ b/b.py\n@@ -1 +1 @@", "b.py (was a.py)"),
        ("*** Begin Patch\n*** Delete File: /shop/a.py\n*** End Patch", "a.py (deleted)"),
    ],
)
def test_a_path_is_relative_only_inside_the_project(diff, heading):
    assert shown(diff, "/shop") == [(None, heading)]


def test_content_that_looks_like_a_heading_stays_content():
    diff = "--- q.sql\n+++ q.sql\n@@ -1 +1 @@\n--- old\n+++ new\n@@ -7 +7 @@\nnew mode 100755"
    assert [text for _, text in shown(diff)] == [
        "q.sql",
        "--- old",
        "+++ new",
        " ⋯",
        "new mode 100755",
    ]


def test_code_is_coloured_in_the_language_of_its_file():
    rows = [("", "a.py"), ("src/a.py", "+if x:"), ("notes.unknown", "+if x:")]
    assert diff_spans(rows) == [[], [(1, 3, Role.KEYWORD)], []]
