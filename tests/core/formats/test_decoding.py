import codecs
import io
import random
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.core.formats.decoding import decode_text, is_text

TEXTS = [
    '{"a": 1}',
    "name;preis\r\nMüsli;3,50 €\r\n",
    "Привет, мир\n",
    "名前,価格\n林檎,百円\n",
    "ok 🎉\n",
]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
    ],
)
def test_unicode_reads_as_written(text, mark, encoding):
    data = mark + text.encode(encoding)
    assert decode_text(data) == text
    assert is_text(data)


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"", ""),
        ("“Café” – 5 €".encode("cp1252"), "“Café” – 5 €"),
        (b"caf\xe9", "café"),
        (b"caf\xe9 \x81", "café \ufffd"),
        ("größer ✓".encode()[:-1], "größer \ufffd"),
        (b"hello\0world\n", "hello\0world\n"),
    ],
)
def test_eight_bit_text_reads_as_written(data, text):
    assert decode_text(data) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("shift_jis", "名前,価格\r\nりんご,百円\r\nテストは成功しました,0\r\n"),
        ("gbk", "名称,价格\r\n苹果,五元\r\n测试已经全部通过,0\r\n"),
        ("cp1251", "Имя;Цена\r\nЯблоко;100\r\nВсе тесты прошли;0\r\n"),
        ("cp1252", "Größe;Preis\r\nMüsli;3,50 €\r\n"),
    ],
)
def test_legacy_code_pages_read_as_written(encoding, text):
    assert decode_text(text.encode(encoding)) == text
    assert is_text(text.encode(encoding) * 999)


def test_an_accent_far_into_a_file_is_read():
    text = "plain,0\r\n" * 30_000 + "Müsli,1\r\n"
    assert decode_text(text.encode("cp1252")) == text


def test_a_stray_byte_does_not_garble_a_utf8_log():
    assert decode_text(b"\x93 " + "größer ✓\n".encode()) == "\ufffd größer ✓\n"


@given(st.binary())
def test_any_bytes_decode_to_text_that_can_be_stored(data):
    decode_text(data).encode()


def zipped() -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", "hello")
    return buffer.getvalue()


@pytest.mark.parametrize(
    "data", [bytes(100), random.Random(0).randbytes(5000), zipped()], ids=["zeros", "noise", "zip"]
)
def test_binary_files_are_not_text(data):
    assert not is_text(data)


@pytest.mark.parametrize("data", [b"", b"\x1b[32mok\x1b[0m\x07\r\n", "é".encode() * 5000 + b"x"])
def test_empty_files_and_terminal_output_are_text(data):
    assert is_text(data)
