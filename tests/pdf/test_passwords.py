"""Encrypted files, and password files as people save them."""

import io

import msgspec
import pikepdf
import pytest

from tests.pdf.pdfs import document

SCHEMES = {
    "rc4-40": {"R": 2, "aes": False, "metadata": False},
    "rc4-128": {"R": 3, "aes": False, "metadata": False},
    "rc4 by crypt filter": {"R": 4, "aes": False, "metadata": False},
    "aes-128": {"R": 4},
    "aes-128, plain metadata": {"R": 4, "metadata": False},
    "aes-256": {"R": 6},
}


def encrypted(user, scheme="aes-256"):
    link = "/Annots[<</Subtype/Link/Rect[0 0 9 9]/A<</URI(https://example.org)>>>>]"
    saved = io.BytesIO()
    with pikepdf.open(io.BytesIO(document(page=link))) as pdf:
        pdf.docinfo["/Title"] = "Tides"
        encryption = pikepdf.Encryption(user=user, owner="master", **SCHEMES[scheme])
        pdf.save(saved, encryption=encryption, object_stream_mode=pikepdf.ObjectStreamMode.generate)
    return saved.getvalue()


@pytest.fixture
def unlock(read, tmp_path):
    def unlock(data, passwords):
        (path := tmp_path / "pass words.txt").write_bytes(passwords)
        return read(data, password_file=path)

    return unlock


def assert_open(result):
    assert (result.verdict, result.texts) == (("ok",), ["Ebb and flow"])
    assert (result.header.metadata.title, result.header.metadata.is_encrypted) == ("Tides", True)
    assert result.footer.links[0].uri == "https://example.org"


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_empty_password_and_then_each_line(read, unlock, scheme):
    assert_open(read(encrypted("", scheme)))
    locked = encrypted("anchor", scheme)
    assert_open(unlock(locked, b"wrong\nanchor\n"))
    assert_open(unlock(locked, b"master"))
    assert read(locked).verdict == ("failed", "PASSWORD_REQUIRED")
    assert unlock(locked, b"wrong\n").verdict == ("failed", "PASSWORD_REQUIRED")


@pytest.mark.parametrize("scheme", ["aes-128", "aes-256"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("grüße €\nother", "utf-8"),
        ("grüße €\r\nother\r\n", "utf-8-sig"),
        ("other\r\n\r\ngrüße €\r\n", "utf-16"),
        ("other\rgrüße €\r", "cp1252"),
        ("\n\t grüße €  \n\n", "utf-8"),
        ("gru\u0308ße €\n", "utf-8"),
    ],
)
def test_password_files_as_people_save_them(unlock, scheme, text, encoding):
    assert_open(unlock(encrypted("grüße €", scheme), text.encode(encoding)))


def test_a_password_may_have_spaces_at_its_ends(unlock):
    assert_open(unlock(encrypted(" #a b "), b" #a b \n"))


def test_no_password_reaches_the_output(unlock):
    for passwords in (b"hunter2\nanchor", b"hunter2"):
        output = msgspec.json.encode(unlock(encrypted("anchor"), passwords))
        assert b"hunter2" not in output
        assert b"anchor" not in output


def test_a_missing_password_file_is_named_as_the_cause(read, tmp_path):
    result = read(encrypted("anchor"), password_file=tmp_path / "missing.txt")
    assert result.verdict == ("failed", "PASSWORD_REQUIRED")
    assert "missing.txt cannot be read" in result.message


def test_a_password_file_may_be_remote(read, web):
    assert_open(read(encrypted("anchor"), password_file=web.put("passwords.txt", b"anchor\n")))


def test_a_certificate_is_unsupported(read):
    result = read(document(trailer="/Encrypt<</Filter/Adobe.PubSec/V 4>>"))
    assert result.verdict == ("failed", "ENCRYPTION_UNSUPPORTED")


def test_an_encrypted_file_is_repaired(unlock):
    result = unlock(encrypted("anchor").replace(b"startxref", b"start-ref"), b"anchor")
    assert (result.verdict, result.texts) == (("ok", "XREF_REPAIRED"), ["Ebb and flow"])
