"""What a job asks about a source before a worker opens it."""

import pytest

from pagebeam.inputs.reader import prefetch
from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources.failures import Transient
from pagebeam.sources.probe import check_readable, current, probe
from pagebeam.sources.source import source_at
from tests.servers.web import Fault
from tests.sources.reading import MB, noise, opened


@pytest.mark.parametrize("pages", [None, "1"])
@pytest.mark.parametrize("size", [0, 30_000, 5 * MB])
@pytest.mark.parametrize("ranges", [True, False])
def test_a_prefetched_source_opens_without_a_request(web, ranges, size, pages):
    web.ranges = ranges
    source = prefetch(source_at(web.put("a.pdf", noise(size))), Options(pages=pages))
    requests = len(web.log)
    with opened(source, whole=not pages) as first, opened(source, whole=not pages) as second:
        assert (first.source, source.size, len(web.log)) == (source, size, requests)
        assert (first.fetched, second.fetched) == (web.sent, 0)
        warned = [Code.REMOTE_NO_RANGE_SUPPORT] if size and not ranges else []
        assert [one.code for one in first.warnings] == [one.code for one in second.warnings] == warned


@pytest.mark.parametrize(("pages", "is_whole"), [(None, True), ("1", False)])
def test_prefetch_downloads_a_file_whose_every_page_is_wanted(web, pages, is_whole):
    source = prefetch(source_at(web.put("a.pdf", noise(9 * MB))), Options(pages=pages), download=True)
    with opened(source, whole=is_whole) as reader:
        assert (reader.path is not None, reader.fetched) == (is_whole, web.sent)


@pytest.mark.parametrize("size", [10, 9 * MB])
def test_prefetch_pins_what_is_there_now(web, size):
    listed = probe(source_at(web.put("a.pdf", noise(5 * MB))), Options())
    web.put("a.pdf", data := noise(size, seed=1))
    with opened(prefetch(listed, Options())) as reader:
        assert reader.read(0, 10 * MB) == data


def test_current_always_asks_and_tells_a_passing_failure_from_a_lasting_one(web):
    listed = current(source_at(web.put("a.pdf", b"old")), Options())
    web.put("a.pdf", b"newer")
    assert current(listed, Options()).size == 5
    web.faults.append(Fault(429))
    with pytest.raises(Transient):
        current(listed, Options(retries=0))
    web.files.clear()
    with pytest.raises(ExtractionError, match="SOURCE_NOT_FOUND") as caught:
        current(listed, Options())
    assert not isinstance(caught.value, Transient)


def test_check_readable_reads_one_byte(web, tmp_path):
    source = source_at(web.put("a.pdf", noise(MB)))
    check_readable(source, Options())
    assert web.sent == 1
    web.required = {"X-Key": "1"}
    with pytest.raises(ExtractionError, match="SOURCE_PERMISSION_DENIED"):
        check_readable(source, Options())
    for ask in (check_readable, current, prefetch):
        with pytest.raises(ExtractionError, match="SOURCE_NOT_FOUND"):
            ask(source_at(tmp_path / "absent.pdf"), Options())
