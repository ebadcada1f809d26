"""A source's current size and version, without opening it as a PDF."""

from contextlib import closing, suppress

from msgspec.structs import replace

from pagebeam.records.diagnostics import ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import is_local, is_web, local_path
from pagebeam.sources.local import LocalReader, local_status, local_version
from pagebeam.sources.source import Source


def probe(source: Source, options: Options) -> Source:
    """As `current`, but a source comes back as it was if it has a version, or cannot be reached."""
    if source.version is None:
        with suppress(ExtractionError, ValueError):
            return current(source, options)
    return source


def current(source: Source, options: Options) -> Source:
    """The source with the size and version that a reader would pin now. Safe from any thread.

    It raises an ExtractionError, which is Transient if the failure may pass by itself.
    """
    found = _current_file(source, options)
    return replace(found, size=None, checksum=None) if source.is_packed else found


def _current_file(source: Source, options: Options) -> Source:
    if is_local(source.address):
        status = local_status(local_path(source.address))
        return replace(source, size=status.st_size, version=local_version(status))
    from pagebeam.sources.range_reader import remote_file

    file = remote_file(source.address, options)
    response = file.probe()
    response.discard()
    if response.version is None and is_web(source.address):  # Then its version is a hash of all its bytes.
        response = file.fetch(0, 1)
        response.discard()
    return response.pin(source)


def check_readable(source: Source, options: Options) -> None:
    """Read one byte, or raise an ExtractionError. A listing may show a file that may not be read."""
    if is_local(source.address):
        with closing(LocalReader(replace(source, version=None))) as reader:
            reader.read(0, 1)
    else:
        from pagebeam.sources.range_reader import remote_file

        remote_file(source.address, options).fetch(0, 1).discard()
