import base64

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices, QTextTable
from PySide6.QtWidgets import QApplication, QTextBrowser

from sayso.desktop.evidence.readers import Unreadable
from sayso.desktop.evidence.readers.documents import read_html, read_markdown
from tests.desktop.evidence.looking import buttons, press, shows_colour, words


@pytest.fixture
def opened(monkeypatch):
    addresses = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: addresses.append(url.toString()))
    return addresses


@pytest.fixture
def follow(qtbot, show):
    """Show a link, and follow it from the keyboard."""

    def follow(address):
        frame = show("a.md", f"[harmless](<{address}>)")
        browser = frame.findChild(QTextBrowser)
        browser.setFocus()
        qtbot.keyClick(browser, Qt.Key.Key_Tab)
        qtbot.keyClick(browser, Qt.Key.Key_Return)
        return frame

    return follow


def test_markdown_has_tables(show):
    frame = show("a.md", "| id | cost |\n|---|--:|\n| 007 | **12** |\n")
    (table,) = frame.findChild(QTextBrowser).document().findChildren(QTextTable)
    assert (table.rows(), table.columns()) == (2, 2)
    assert "id\ncost\n007\n12" in words(frame)


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("<b>a</b> <!-- b --> <img src=c>", "<b>a</b> <!-- b --> <img src=c>"),
        ("<script>\nalert(1)\n</script>", "<script> alert(1) </script>"),
        ("`a\u200bb`", "a‹U+200B›b"),
        ("```\n  a\u2066\n\nb\n```", "  a‹U+2066›\n\nb"),
        ("pay &#x202e;01", "pay ‹U+202E›01"),
        ("![the loss](loss.png)", "[image not loaded: the loss]"),
    ],
)
def test_markdown_hides_nothing(show, markdown, shown):
    assert shown in words(show("a.md", markdown))


def test_html_is_static_and_says_so(show):
    frame = show("a.html", "<h1>Report<p style='display:none'>small print<script>var x</script>")
    assert "Report\nsmall print" in words(frame)
    assert "var x" not in words(frame)
    assert "scripts, which have not run" in words(frame)


def test_a_malformed_table_loses_no_words(show):
    html = "<tr>one<table><caption>two</caption><td>three</td>four<tr><b>five</table>"
    assert "one two three four five" in " ".join(words(show("a.html", html)).split())


def test_html_is_written_anew():
    html = (
        b"<ul onclick=a><li>a<li><x-y>b</x-y></ul><table background=c><tr><td colspan=9999>d<td>e"
    )
    assert read_html(html).markup == (
        '<ul><li>a</li><li>b</li></ul><table class="grid" cellspacing="0"><tr>'
        '<td align="left" colspan="50">d</td><td align="left">e</td></tr></table>'
    )


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.md", "![chart](data:image/png;base64,{})"),
        ("a.html", "<img src='data:image/png;base64,{}'>"),
        ("a.html", "<svg viewBox='0 0 50 50'><rect width='50' height='50' fill='magenta'/></svg>"),
    ],
)
def test_embedded_pictures_are_shown(show, magenta, name, template):
    content = template.format(base64.b64encode(magenta()).decode())
    assert shows_colour(show(name, content), "magenta")


@pytest.mark.parametrize(
    ("read", "data"),
    [
        (read_markdown, b"- item\n" * 5000),
        (read_markdown, b"> " * 100 + b"deep"),
        (read_markdown, b"x" * 30_000),
        (read_html, b"<table><tr><td>" * 12),
        (read_html, b"<table><tr>" + b"<td colspan=50>" * 50 + b"<tr><td>" * 100),
    ],
    ids=["list", "quotes", "word", "nested tables", "wide table"],
)
def test_what_would_take_long_to_lay_out_is_refused(read, data):
    with pytest.raises(Unreadable):
        read(data)


def test_a_huge_document_is_shown_as_text(show):
    shown = words(show("a.md", "- item\n" * 40_000))
    assert "too big to format. It is shown as plain text." in shown
    assert "- item\n- item" in shown


@pytest.mark.parametrize("address", ["https://example.com/a?b=c", "mailto:a@example.com"])
def test_a_link_opens_only_after_its_address_is_shown(follow, opened, address):
    frame = follow(address)
    assert address in words(frame)
    assert not opened
    press(frame, "Open link")
    assert opened == [address]


@pytest.mark.parametrize("key", [Qt.Key.Key_Return, Qt.Key.Key_Escape])
def test_a_second_key_press_opens_nothing(qtbot, follow, opened, key):
    frame = follow("https://example.com")
    qtbot.keyClick(QApplication.focusWidget(), key)
    assert not opened
    assert "example.com" not in words(frame)


def test_the_real_host_is_named(follow):
    assert "to xn--exmple-4nf.com?" in words(follow("https://bank.example@ex\u0430mple.com"))


@pytest.mark.parametrize(
    "address", ["/etc/hostname", "ssh://example.com", "mailto:a@example.com?Attach=/etc/hostname"]
)
def test_other_links_cannot_be_opened(follow, address):
    frame = follow(address)
    assert address in words(frame)
    assert "Open link" not in buttons(frame)
