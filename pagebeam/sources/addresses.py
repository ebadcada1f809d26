"""Addresses: their one absolute form, what identifies them, and what of them is safe to show."""

import os
import re
from hashlib import sha256
from urllib.parse import quote, unquote, unquote_to_bytes

from pagebeam.records.diagnostics import UsageError

MASK = "***"
WEB_SCHEMES = ("http", "https")
S3_SCHEMES = ("s3", "s3a")
GCS_SCHEMES = ("gs", "gcs")
INSIDE = "!/"  # Between a container's address and the name of a member, as in Java's and Hadoop's addresses.

_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://")
_USER = re.compile(r"^([^/]*//)[^/?#]*@")
# A password with an unescaped /, ? or # in it. It differs from a port in that it is not only digits.
_UNESCAPED_PASSWORD = re.compile(r"^(\w+://[^/?#@:\[]*:)(?!\d*(?:[/?#]|$))(?:.*(?=@)|.*)", re.DOTALL)
_ROOT_DIGEST = re.compile(r"#[0-9a-f]{8}\Z")
_CONTAINER_AS_USER = ("abfs", "abfss", "az", "wasb", "wasbs")  # Azure writes container@account.
_WITHOUT_QUERY = ("file", *S3_SCHEMES, *GCS_SCHEMES, *_CONTAINER_AS_USER)  # A ? may be part of a name there.
_PASSWORD = re.compile(r":[^/@\s]+@(?=[\w.:-]+/)")
_PARAMETER = re.compile(r"(?<=[?&;])([^=&;?]+)=([^&;]*)")
_PATH_PARAMETER = re.compile(r"(?<=[&;])([^=&;/]+)=([^&;/]*)")
# Where servers put a session when they cannot set a cookie: Java's `;jsessionid=ID` and ASP.NET's `/(S(ID))/`.
_SESSION = re.compile(r"(?i)((?:;|%3B)\w*sess(?:ion)?_?id(?:=|%3D)|/\([ASF]\((?=[\w-]+\)[\w()-]*\)/))[^/?&;)\s]+")
_NEAR_A_SECRET = re.compile(r"[:@?&;%(]")  # Each pattern of a secret has one of these.
_MASKED_PARAMETER = re.compile(rf"[&;][^=&;/]+={re.escape(MASK)}")
_NAME_WITH_QUESTION_MARK = re.compile(r"(?i)[^.?]*\?.*\.pdf")  # Such as `why?.pdf`: no dot comes before the mark.
# `s3://` from an unset variable, or `s3:/b` from pathlib. Either would be taken for a local folder.
_BROKEN_URI = re.compile(r"[a-z][a-z0-9]+:(/*\Z|/[^/])|(s3a?|gc?s|https?):///", re.I)
_PIPE_FOLDERS = ("/dev/fd/", "/proc/self/fd/")  # A shell's names for <(command), which no worker can open.
_LONGEST_SUFFIX = len(".tar.bz2")  # Only an address's end is searched, since every listed file comes this way.
_CONTAINER_SUFFIX = re.compile(
    r"(?i)\.(?:(?P<zip>zip)|(?P<tar>tar(?:\.(?:gz|bz2|xz|zst))?|tgz|tbz2?|txz)|(?P<warc>warc(?:\.gz)?)"
    r"|(?P<parquet>parquet)|(?P<gzip>pdf\.gz))\Z"
)
_PRINTABLE_ASCII = "".join(map(chr, range(0x21, 0x7F)))
_SECRET_NAME = re.compile(
    r"token|key|secret|sig|pass|pwd|auth|credential|jwt|sess(ion|_?id)|hmac|ticket|^(code|sas|sid)$", re.I
)

# The parameters that mark a provider's signature, and all that change when it signs the same object again.
_SIGNATURES = (
    (
        {"x-amz-signature"},
        "x-amz-(algorithm|credential|date|expires|signedheaders|signature|security-token|content-sha256|region-set)",
    ),
    ({"signature", "awsaccesskeyid"}, "signature|awsaccesskeyid|expires|x-amz-security-token"),
    ({"signature", "key-pair-id"}, "signature|key-pair-id|expires|policy"),
    ({"x-goog-signature"}, "x-goog-(algorithm|credential|date|expires|signedheaders|signature)"),
    ({"signature", "googleaccessid"}, "signature|googleaccessid|expires"),
    ({"signature", "keyname"}, "signature|keyname|expires|urlprefix"),
    ({"sig", "sv"}, "sig|sv|ss|srt|sr|sp|st|se|si|sip|spr|sdd|ses|sk(oid|tid|t|e|s|v)|saoid|suoid|scid"),
)


def scheme_of(address: str) -> str:
    """The scheme in lower case, which is `file` for a plain path."""
    match = _SCHEME.match(address)
    return match[1].lower() if match else "file"


def is_local(address: str) -> bool:
    return scheme_of(address) == "file"


def is_pipe(argument: str) -> bool:
    return argument in ("-", "/dev/stdin") or argument.startswith(_PIPE_FOLDERS)


def is_web(address: str) -> bool:
    return scheme_of(address) in WEB_SCHEMES


def is_pdf_name(name: str) -> bool:
    """Whether a file is named like a PDF. A `._NAME.pdf` is not one: macOS keeps a file's attributes there."""
    return name.rstrip().lower().endswith(".pdf") and not name.startswith("._")


def container_kind(address: str) -> str | None:
    """What a file's name says that it is: `zip`, `tar`, `warc`, `parquet`, or `gzip` for one compressed PDF."""
    match = _CONTAINER_SUFFIX.search(address[-_LONGEST_SUFFIX:])
    if not match and "?" in address and is_web(address):
        match = _CONTAINER_SUFFIX.search(address.partition("?")[0])
    return match.lastgroup if match else None


def is_container_name(name: str) -> bool:
    return container_kind(name) is not None and not name.startswith("._")


def split_member(address: str) -> tuple[str, str]:
    """A container's address and the name of a member; or any other address and an empty name."""
    container, _, name = address.partition(INSIDE)
    while name:
        is_folder = is_local(container) and os.path.isdir(f"{local_path(container)}!")
        if container_kind(container) not in (None, "gzip") and not is_folder:
            return container, name
        more, _, name = name.partition(INSIDE)
        container += INSIDE + more
    return address, ""


def local_path(address: str) -> str:
    """The absolute path that a path or a file:// URL names."""
    if _SCHEME.match(address):
        address = os.fsdecode(unquote_to_bytes(os.fsencode(address[len("file://") :].removeprefix("localhost"))))
    try:
        return os.path.abspath(os.path.expanduser(address))
    except FileNotFoundError:
        raise UsageError("A path is relative, and the working folder has been deleted. Change to another") from None


def local_address(path: str) -> str:
    """An absolute path itself, or its file:// URL if it is not UTF-8 and so could not be stored as text."""
    try:
        path.encode()
    except UnicodeEncodeError:
        return "file://" + quote(os.fsencode(path))
    return path


def absolute(address: str) -> str:
    """The one spelling of an address. A URL keeps its bytes, apart from those that cannot be sent."""
    container, member = split_member(address)
    if member:
        return absolute(container) + INSIDE + safe_path(member)
    scheme = scheme_of(address)
    if scheme == "file":
        return local_address(local_path(address))
    address = scheme + address[len(scheme) :]
    if scheme in WEB_SCHEMES:
        return quote(address.strip().partition("#")[0], safe=_PRINTABLE_ASCII, errors="surrogateescape")
    return address


def checked_address(address: str | os.PathLike[str]) -> str:
    """The absolute form of an input or an output that a user named. An unset variable must not mean "here"."""
    if (text := os.fspath(address)) == "":
        raise UsageError("A path is empty. Write . for the working folder")
    if is_pipe(text):
        raise UsageError("Pagebeam takes no pipe in place of this path. Write ./- for a file that is named -")
    if _BROKEN_URI.match(text):
        raise UsageError(f"An address that starts with {text.partition(':')[0]}: needs // and then a bucket or host")
    return absolute(text)


def identity(address: str) -> str:
    """An absolute address without its user, password and signature, which may differ from run to run."""
    scheme = scheme_of(address)
    if scheme == "file" or scheme in _CONTAINER_AS_USER:
        return address
    address = _USER.sub(r"\1", address)
    if scheme not in WEB_SCHEMES or "?" not in address:
        return address
    base, _, query = address.partition("?")
    parameters = [(unquote(text.partition("=")[0]).lower(), text) for text in query.split("&")]
    names = {name for name, _ in parameters}
    for marks, signing in _SIGNATURES:
        if marks <= names:
            parameters = [(name, text) for name, text in parameters if not re.fullmatch(signing, name)]
    return f"{base}?{'&'.join(text for _, text in parameters)}" if parameters else base


def masked(address: str) -> str:
    """An address as it may be stored or logged. A path is masked too, since it may be a URL that lacks its scheme."""
    if not _NEAR_A_SECRET.search(address):  # As in most paths.
        return address
    container, member = split_member(address)
    if member:
        return masked(container) + INSIDE + member
    address = _SESSION.sub(rf"\1{MASK}", identity(address))
    if scheme_of(address) not in _WITHOUT_QUERY:
        address = _UNESCAPED_PASSWORD.sub(rf"\1{MASK}", address)
        path, mark, query = address.partition("?")
        return _PATH_PARAMETER.sub(_masked_parameter, path) + _PARAMETER.sub(_masked_parameter, mark + query)
    path, mark, query = address.partition("?")
    if mark and not _NAME_WITH_QUESTION_MARK.fullmatch(address):
        address = path + _PARAMETER.sub(_masked_parameter, mark + query)
    return _PASSWORD.sub(f":{MASK}@", address) if "@" in path else address


def root_of(address: str) -> str:
    """An input's or a manifest's name in the ledger."""
    if MASK in address and _ROOT_DIGEST.search(address):  # It is a root already, as copied from `status`.
        return address
    address = checked_address(address)
    return web_root(address) if is_web(address) else masked(address).rstrip("/") or "/"


def web_root(address: str) -> str:
    """A masked URL gets a digest, as others may look the same."""
    shown = masked(address)
    return shown if shown == identity(address) else f"{shown}#{sha256(identity(address).encode()).hexdigest()[:8]}"


def is_secret_name(name: str) -> bool:
    """Whether a parameter, header or option of this name is likely to hold a secret."""
    return _SECRET_NAME.search(name) is not None


def file_name(address: str) -> str:
    """The last part of an absolute address, as text that is safe in a relative path."""
    shown = masked(address)
    if is_web(address) or address.startswith("file://"):
        shown = unquote(shown.partition("?")[0])
    return safe_path(_MASKED_PARAMETER.sub("", shown).rstrip("/").rpartition("/")[2])


def safe_path(path: str) -> str:
    """A relative path that stays below its folder and is valid text. An object's name need be neither."""
    parts = (part for part in path.replace("\0", "").split("/") if part not in ("", ".", ".."))
    return "/".join(parts).encode(errors="surrogateescape").decode(errors="replace") or "document"


def _masked_parameter(match: re.Match[str]) -> str:
    name, value = match.groups()
    nested = unquote(value)  # A gateway's parameter may hold a whole signed URL.
    secret = is_secret_name(unquote(name)) or (scheme_of(nested) != "file" and masked(nested) != nested)
    return f"{name}={MASK}" if secret else match[0]
