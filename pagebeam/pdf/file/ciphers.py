"""PDF's standard security handler, revisions 2 to 6 (ISO 32000-2, 7.6.4).

pdfminer has a handler too, but it refuses files that viewers open: those whose strings and streams use different
filters, whose /U is padded, or whose password was not normalised. So the keys are derived here. The ciphers are
cryptography's, but for RC4 with a key of a length that it does not take.
"""

import hashlib
from typing import NamedTuple

from cryptography.hazmat.decrepit.ciphers.algorithms import ARC4
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from pagebeam.pdf.file.node import Node
from pagebeam.records.diagnostics import Code, ExtractionError

BLOCK = 16
_PADDING = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")


class FileKey(NamedTuple):
    """A file's key. The methods are named as in crypt filters; any other name leaves the data as it is."""

    secret: bytes
    password: bytes
    is_unicode: bool
    string_method: str
    methods: dict[str, str]  # By the name of a crypt filter.
    stream_methods: dict[str, str]  # By a stream's /Type, and under "" for any other.

    def __repr__(self) -> str:
        return "FileKey()"

    def stream_method(self, kind: str) -> str:
        return self.stream_methods.get(kind, self.stream_methods[""])

    def decrypt(self, method: str, number: int, generation: int, data: bytes) -> bytes:
        key = self.secret
        if method in ("V2", "AESV2"):
            seed = key + number.to_bytes(8, "little")[:3] + generation.to_bytes(8, "little")[:2]
            key = _md5(seed if method == "V2" else seed + b"sAlT")[: len(seed)]
        if method == "V2":
            return _rc4(key, data)
        if method not in ("AESV2", "AESV3"):
            return data
        if len(data) < 2 * BLOCK:
            return b""
        plain = _aes(key, data[:BLOCK]).decryptor().update(memoryview(data)[BLOCK:])
        return plain[: -plain[-1]] if 0 < plain[-1] <= BLOCK else plain


class SecurityHandler:
    """A file's encryption settings. Raises ENCRYPTION_UNSUPPORTED for any that no password opens."""

    def __init__(self, trailer: Node) -> None:
        self._settings = settings = trailer.node("Encrypt")
        if not settings:
            raise ExtractionError(Code.DOCUMENT_CORRUPT, "The file is encrypted, and its encryption settings are lost")
        if (scheme := settings.name("Filter")) != "Standard":
            message = f"The file is encrypted by {scheme!r} (a certificate or a rights manager), not with a password"
            raise ExtractionError(Code.ENCRYPTION_UNSUPPORTED, message, "Save a plain copy with its owner's software.")
        self._version, self._revision = settings.integer("V"), settings.integer("R")
        self.is_unicode = self._revision >= 5  # Earlier, a password is bytes, in whichever encoding its writer used.
        self._owner, self._user = _string(settings.get("O")), _string(settings.get("U"))
        self._file_id = _string(trailer.resolve(next(iter(trailer.array("ID")), None)))
        self._covers_metadata = settings.get("EncryptMetadata") is not False
        self._methods = [self._method(settings.name(key)) for key in ("StrF", "StmF")]
        length = 128 if self._version >= 4 else settings.integer("Length", 40) if self._version > 1 else 40
        self._key_bytes = length if length < 40 else length // 8  # Some writers count bytes.
        is_valid = 5 <= self._key_bytes <= BLOCK and min(len(self._owner), len(self._user)) >= BLOCK
        if not (is_valid and 2 <= self._revision <= 6) or ("AESV3" in self._methods and not self.is_unicode):
            raise ExtractionError(Code.ENCRYPTION_UNSUPPORTED, "The file's encryption is damaged or of an unknown kind")

    def _method(self, name: str) -> str:
        method = "V2" if self._version < 4 else self._settings.node("CF").node(name).name("CFM")
        return "AESV3" if self.is_unicode and method.startswith("AES") else method

    def open(self, password: bytes) -> FileKey | None:
        """The key, if this is the user's password or the owner's. As in viewers, an owner's cannot be empty."""
        if self.is_unicode:
            password = password[:127]
            secret = self._unwrap(password, self._user, b"", "UE")
            secret = secret or (password and self._unwrap(password, self._owner, self._user[:48], "OE"))
        else:
            secret = self._derive(password) or (password and self._derive(self._user_password(password)))
        strings, streams = self._methods
        methods = {name: self._method(name) for name in self._settings.node("CF").entries}
        files = self._method(self._settings.name("EFF")) if "EFF" in self._settings else streams
        by_type = {"": streams, "EmbeddedFile": files, "Metadata": streams if self._covers_metadata else ""}
        return FileKey(secret, password, self.is_unicode, strings, methods, by_type) if secret else None

    def _derive(self, password: bytes) -> bytes:
        """Algorithms 2 and 6: the key that a user's password gives, or nothing if it is wrong."""
        permissions = (self._settings.integer("P") & 0xFFFFFFFF).to_bytes(4, "little")
        suffix = b"" if self._covers_metadata or self._revision < 4 else b"\xff" * 4
        key = _md5((password + _PADDING)[:32] + self._owner[:32] + permissions + self._file_id + suffix)
        for _ in range(50 if self._revision > 2 else 0):
            key = _md5(key[: self._key_bytes])
        key = key[: self._key_bytes]
        proof = self._scramble(key, _md5(_PADDING + self._file_id) if self._revision > 2 else _PADDING)
        return key if proof[:BLOCK] == self._user[:BLOCK] else b""

    def _user_password(self, owner_password: bytes) -> bytes:
        """Algorithm 7."""
        key = (owner_password + _PADDING)[:32]
        for _ in range(51 if self._revision > 2 else 1):
            key = _md5(key)
        return self._scramble(key[: self._key_bytes], self._owner[:32])

    def _scramble(self, key: bytes, data: bytes) -> bytes:
        for step in range(20 if self._revision > 2 else 1):
            data = _rc4(bytes(byte ^ step for byte in key), data)
        return data

    def _unwrap(self, password: bytes, stored: bytes, extra: bytes, entry: str) -> bytes:
        """Algorithm 2.A: the key that an entry holds, or nothing if the password is wrong."""
        wrapped = _string(self._settings.get(entry))[:32]
        if len(wrapped) < 32 or self._hash(password, stored[32:40], extra) != stored[:32]:
            return b""
        return _aes(self._hash(password, stored[40:48], extra), bytes(BLOCK)).decryptor().update(wrapped)

    def _hash(self, password: bytes, salt: bytes, extra: bytes) -> bytes:
        """Algorithm 2.B."""
        key, rounds = hashlib.sha256(password + salt + extra).digest(), 0
        while self._revision > 5:
            mixed = _aes(key[:BLOCK], key[BLOCK:32]).encryptor().update((password + key + extra) * 64)
            key = (hashlib.sha256, hashlib.sha384, hashlib.sha512)[sum(mixed[:BLOCK]) % 3](mixed).digest()
            rounds += 1
            if rounds >= 64 and mixed[-1] <= rounds - 32:
                break
        return key[:32]


def _string(value: object) -> bytes:
    return value if isinstance(value, bytes) else b""


def _md5(data: bytes) -> bytes:
    return hashlib.md5(data, usedforsecurity=False).digest()


def _aes(key: bytes, vector: bytes) -> Cipher[modes.CBC]:
    return Cipher(algorithms.AES(key), modes.CBC(vector))


def _rc4(key: bytes, data: bytes) -> bytes:
    """The library takes only some lengths of key, and RC4 repeats its key in any case."""
    repeats = next((count for count in (1, 2, 4) if len(key) * count * 8 in ARC4.key_sizes), None)
    if repeats is not None:
        return Cipher(ARC4(key * repeats), None).decryptor().update(data)
    from pdfminer.arcfour import Arcfour

    cipher = Arcfour(key)  # Its time grows with the square of what one call is given.
    return b"".join([cipher.decrypt(data[at : at + 1024]) for at in range(0, len(data), 1024)])
