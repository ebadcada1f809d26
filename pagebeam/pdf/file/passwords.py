"""Finding the password of an encrypted file."""

import json
import unicodedata
from collections.abc import Iterator

from pagebeam.inputs.reader import read_bytes
from pagebeam.pdf.file.ciphers import SecurityHandler
from pagebeam.pdf.file.objects import Objects
from pagebeam.pdf.file.strings import DOC_ENCODING
from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import masked

_AS_DOC_ENCODING = {ord(character): code for code, character in DOC_ENCODING.items()}
_AS_WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}


def unlock(objects: Objects, options: Options) -> None:
    """Give the objects their key, or raise PASSWORD_REQUIRED or ENCRYPTION_UNSUPPORTED."""
    lock = SecurityHandler(objects.node(objects.trailer))
    for password in _candidates(options, lock.is_unicode):
        if key := lock.open(password):
            objects.key = key
            objects.forget()
            return
    if options.password_file is None:
        raise ExtractionError(Code.PASSWORD_REQUIRED, "The file needs a password", "List it in --password-file.")
    message = "The file needs a password, and none in the password file opens it"
    raise ExtractionError(Code.PASSWORD_REQUIRED, message, "Add it to the password file, on a line of its own.")


def _candidates(options: Options, is_unicode: bool) -> Iterator[bytes]:
    """The empty password, and then each line in each way that a writer may have turned it into bytes."""
    yield b""
    for line in _lines(options):
        texts = [unicodedata.normalize(form, text) for text in (line, line.strip()) for form in ("NFC", "NFKC", "NFD")]
        spellings = [text.encode() for text in (line, *texts)]
        if not is_unicode:
            spellings += [text.translate(_AS_DOC_ENCODING).encode("latin-1", "replace") for text in texts]
        yield from dict.fromkeys(spellings)


def _lines(options: Options) -> list[str]:
    if options.password_file is None:
        return []
    try:
        data = read_bytes(options.password_file, options)
        text = data.decode(json.detect_encoding(data), "surrogateescape").translate(_AS_WINDOWS_1252)
    except (ExtractionError, UnicodeError) as error:
        cause = error.message if isinstance(error, ExtractionError) else "It is not text"
        message = (
            f"The file needs a password, and the password file {masked(options.password_file)} cannot be read. {cause}"
        )
        raise ExtractionError(Code.PASSWORD_REQUIRED, message, "Every worker must be able to read it.") from None
    return [line for line in text.replace("\r", "\n").split("\n") if line]
