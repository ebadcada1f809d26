"""What may pass by itself is tried again, and a host's bad moment changes nothing."""

import json

import pytest

from pagebeam.lake.refresh_rules import MOST_RETRIES
from pagebeam.sources.storage import filesystem
from tests.extraction.conftest import faults  # noqa: F401
from tests.lake.lakes import pdf
from tests.servers.web import Fault


def test_a_page_whose_workers_were_killed_from_outside_is_read_by_the_next_run(lake, faults):  # noqa: F811
    lake.put("a.pdf", "1", pages=2)
    faults({"1": "killed"})
    assert list(lake.run().faults) == ["WORKER_KILLED"]
    faults({})
    assert (lake.run().ok, lake.holds()) == (1, {"a": "1"})


def test_access_that_comes_back_after_any_number_of_runs_is_noticed(lake, s3):
    s3.put("a.pdf", pdf("1"))
    fs, name = filesystem(s3.uri, s3.options)
    denial = {"Effect": "Deny", "Principal": "*", "Action": "s3:GetObject", "Resource": f"arn:aws:s3:::{name}/*"}
    fs.call_s3("put_bucket_policy", Bucket=name, Policy=json.dumps({"Version": "2012-10-17", "Statement": [denial]}))
    job = {"inputs": [s3.uri], "storage_options": s3.storage_options}
    assert [lake.run(**job).failed for _ in range(MOST_RETRIES + 2)] == [1] * (MOST_RETRIES + 1) + [0]
    fs.call_s3("delete_bucket_policy", Bucket=name)
    assert lake.run(**job).ok == 1


@pytest.mark.parametrize("refusals", [1, 100])
def test_a_busy_host_leaves_an_unchanged_document_as_it_is(lake, web, refusals):
    job = {"inputs": [web.put("a.pdf", pdf("1"))], "retries": 0}
    lake.run(**job)
    before = lake.published()
    web.faults.extend([Fault(429)] * refusals)
    tally = lake.run(**job)
    assert (tally.tried, tally.unchanged, lake.published()) == (0, 1, before)
    assert tally.unanswered == 1


def test_a_host_that_says_a_document_has_changed_or_gone_is_believed(lake, web):
    job = {"inputs": [web.put(f"{name}.pdf", pdf("1")) for name in "abc"]}
    lake.run(**job)
    web.put("a.pdf", pdf("2"))
    del web.files["/b.pdf"]
    tally = lake.run(**job)
    assert (tally.planned, tally.replaced, tally.stale, tally.unchanged) == ({"changed": 2}, 1, 1, 1)
