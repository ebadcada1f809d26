"""An output's address and storage options, as the deltalake library takes them.

That library has a client of its own. It is given the endpoint and the credentials that fsspec has arrived at, so that
both act as one user, and it never searches for any by itself.
"""

import os
import re
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from pagebeam.records.diagnostics import JobError, UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import GCS_SCHEMES, S3_SCHEMES, masked, scheme_of
from pagebeam.sources.secrets import resolved
from pagebeam.sources.storage import filesystem

_AWS_ENDPOINT = re.compile(r"https://s3(\.[a-z0-9-]+)?\.amazonaws\.com")


def location(uri: str, options: Options) -> tuple[str, dict[str, str]]:
    """A table's address and settings. `storage_options` under the name `delta` are laid over these."""
    scheme = scheme_of(uri)
    if scheme not in ("file", *S3_SCHEMES, *GCS_SCHEMES):
        raise UsageError(f"The delta format can be written to a disk, S3 or GCS, and not to {scheme}://")
    fs, path = filesystem(uri, options)
    if scheme == "file":
        return path, {}
    try:
        scheme, settings = ("s3", _s3(fs, path)) if scheme in S3_SCHEMES else ("gs", _gcs(fs))
    except Exception as error:  # Each cloud's library has exceptions of its own.
        raise JobError(f"cannot use {masked(uri)}: {str(error) or type(error).__name__}") from None
    settings |= {"allow_http": True, "connect_timeout": f"{round(options.request_timeout * 1000)}ms"}
    settings |= resolved(options.storage_options.get("delta", {}))
    return f"{scheme}://{quote(path)}", {
        name: str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in settings.items()
        if value is not None
    }


def _s3(fs: Any, path: str) -> dict[str, Any]:
    from fsspec.asyn import sync

    endpoint, region = fs.s3.meta.endpoint_url, fs.s3.meta.region_name
    if _AWS_ENDPOINT.fullmatch(endpoint):  # botocore follows a redirect to the bucket's region, and deltalake does not.
        with suppress(PermissionError):
            region = fs.call_s3("head_bucket", Bucket=path.partition("/")[0]).get("BucketRegion", region)
        region = "us-east-1" if region == "aws-global" else region
        endpoint = f"https://s3.{region}.amazonaws.com"
    settings = {
        "aws_endpoint_url": endpoint,
        "aws_region": region or "us-east-1",
        "aws_request_payer": bool(fs.req_kw) or None,
        "aws_server_side_encryption": fs.s3_additional_kwargs.get("ServerSideEncryption"),
        "aws_sse_kms_key_id": fs.s3_additional_kwargs.get("SSEKMSKeyId"),
        "allow_invalid_certificates": fs.client_kwargs.get("verify") is False or None,
    }
    if fs.anon:
        return settings | {"aws_skip_signature": True}
    names = ("aws_access_key_id", "aws_secret_access_key", "aws_session_token")
    key, secret, token = (
        fs.client_kwargs.get(name, own) for name, own in zip(names, (fs.key, fs.secret, fs.token), strict=True)
    )
    if not key:
        found = sync(fs.loop, fs.session.get_credentials)
        key, secret, token = sync(fs.loop, found.get_frozen_credentials)[:3]
    if not token and "AWS_SESSION_TOKEN" in os.environ:  # It belongs to another key, but deltalake would send it.
        token = ""
    return settings | dict(zip(names, (key, secret, token), strict=True))


def _gcs(fs: Any) -> dict[str, Any]:
    headers: dict[str, str] = {}
    fs.credentials.apply(headers)
    token = headers.get("authorization", "").removeprefix("Bearer ")
    signing = {"google_bearer_token": token} if token else {"google_skip_signature": True}
    return {"google_base_url": fs.base.removesuffix("/storage/v1/"), **signing}
