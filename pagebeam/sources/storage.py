"""The fsspec filesystem behind an address."""

import os
import re
from typing import Any
from urllib.parse import quote, unquote

from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import GCS_SCHEMES, S3_SCHEMES, WEB_SCHEMES, local_path, scheme_of
from pagebeam.sources.secrets import resolved

_URL_MARKS = re.compile("::|[%?#]")  # fsspec would take these for a chain, a query or a fragment.
_CA_BUNDLES = ("AWS_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE")  # botocore itself reads only the first two.
_GCS_ENDPOINT = "https://storage.googleapis.com"


def filesystem(uri: str, options: Options) -> tuple[Any, str]:
    """The filesystem and the path in it. Nothing in `uri` is taken for a glob or a chain, and no listing is cached."""
    import fsspec

    scheme = scheme_of(uri)
    if scheme == "file":
        return fsspec.filesystem("file", auto_mkdir=True), local_path(uri)
    if scheme in WEB_SCHEMES:
        raise UsageError("A web address can be read, but not listed or written to")
    kind = _filesystem_class(scheme)
    rest = uri.partition("://")[2]
    family = next((names for names in (S3_SCHEMES, GCS_SCHEMES) if scheme in names), (scheme,))
    settings: dict[str, Any] = {}
    for name in family:
        settings |= resolved(options.storage_options.get(name, {}))
    if family in (S3_SCHEMES, GCS_SCHEMES):
        add_defaults = _s3_settings if family == S3_SCHEMES else _gcs_settings
        return kind(**{"use_listings_cache": False} | add_defaults(settings, options)), rest.rstrip("/")
    host, slash, path = rest.partition("/")
    escaped = _URL_MARKS.sub(lambda mark: quote(mark[0]), path)
    fs, path = fsspec.url_to_fs(f"{scheme}://{host}{slash}{escaped}", **{scheme: settings})
    # This is set afterwards, since SFTP and WebDAV pass every setting on to a client that would refuse it.
    if "use_listings_cache" not in settings:
        fs.dircache.use_listings_cache = False
    return fs, unquote(path)


def _s3_settings(given: dict[str, Any], options: Options) -> dict[str, Any]:
    timeouts = {"connect_timeout": options.request_timeout, "read_timeout": options.request_timeout}
    settings = given | {"config_kwargs": timeouts | given.get("config_kwargs", {})}
    if bundle := next(filter(None, map(os.environ.get, _CA_BUNDLES)), None):
        settings["client_kwargs"] = {"verify": bundle} | given.get("client_kwargs", {})
    return settings


def _gcs_settings(given: dict[str, Any], options: Options) -> dict[str, Any]:
    import aiohttp

    from pagebeam.sources.proxies import proxy_for

    # No limit on the total, which would cut off a long upload.
    timeout = aiohttp.ClientTimeout(sock_connect=options.request_timeout, sock_read=options.request_timeout)
    settings = {"requests_timeout": timeout} | given
    endpoint = given.get("endpoint_url") or os.environ.get("STORAGE_EMULATOR_HOST") or _GCS_ENDPOINT
    if proxy := proxy_for(endpoint):
        settings["session_kwargs"] = {"proxy": proxy} | given.get("session_kwargs", {})
    return settings


def _filesystem_class(scheme: str) -> Any:
    import fsspec

    try:
        return fsspec.get_filesystem_class(scheme)
    except ImportError as error:
        extra = "s3" if scheme in S3_SCHEMES else "gcp" if scheme in GCS_SCHEMES else None
        remedy = f"in Pagebeam's clone, run pip install '.[{extra}]'" if extra else str(error)
        raise UsageError(f"{scheme}:// needs a package that is not installed: {remedy}") from None
    except ValueError:
        raise UsageError(f"{scheme}:// is not a scheme that fsspec knows") from None
