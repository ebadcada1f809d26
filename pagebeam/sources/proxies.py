"""The proxy that the environment names for a URL."""

import urllib.request
from urllib.parse import urlsplit


def proxy_for(url: str) -> str | None:
    parts = urlsplit(url)
    proxy = urllib.request.getproxies().get(parts.scheme)
    if proxy is None:
        return None
    from requests.utils import should_bypass_proxies

    # For hosts that are named by address, only urllib matches a port in NO_PROXY, and only requests matches a range.
    if urllib.request.proxy_bypass(parts.netloc) or should_bypass_proxies(url, None):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
