"""Whatever happens between runs and during them, each source's last readable version is there exactly once."""

import os
import shutil
import tempfile
from itertools import count, product
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.lake.faults import Fault, failing
from tests.lake.lakes import ALL_FORMATS, FAILED, Lake

NAMES = ["a", "A", "b", "sub/a", "c d"]
ABSENT = None
names = st.sampled_from(NAMES)
faults = st.none() | st.tuples(st.integers(0, 40), st.sampled_from(Fault))


def shows_text(formats):
    """An output of figures alone would not show which version of a source it holds."""
    return set(formats) != {"figures"}


options = st.fixed_dictionaries(
    {
        "formats": st.lists(st.sampled_from(ALL_FORMATS), max_size=2).filter(shows_text),
        "prune": st.booleans(),
        "commit_documents": st.sampled_from([2, 100, 100]),
        "force": st.sampled_from([False, False, False, True]),
        "keep_headers": st.sampled_from([False, False, False, True]),
    }
)


class Ingestion(RuleBasedStateMachine):
    """`possible` has what the output may hold of each source. A failed run may have committed any of its work."""

    def __init__(self, bucket=None, always=()):
        super().__init__()
        self.bucket, self.always = bucket, always

    @initialize()
    def begin(self):
        self.lake = Lake(folder := Path(tempfile.mkdtemp()), self.bucket)
        self.lake.output += folder.name
        self.marks = map("v{}".format, count())
        self.sources = {}
        self.possible = {name: {ABSENT} for name in NAMES}
        for name in NAMES[:3]:
            self.write(name, True)
        self.committed = False

    @rule(name=names, readable=st.sampled_from([True, True, False]))
    def write(self, name, readable):
        self.sources[name] = next(self.marks) if readable else FAILED
        self.lake.put(f"{name}.pdf", self.sources[name] if readable else b"<html>")

    @precondition(lambda self: len(self.sources) > 1)
    @rule(name=names)
    def delete(self, name):
        if self.sources.pop(name, None):
            (self.lake.sources / f"{name}.pdf").unlink()

    @rule(options=options, fault=faults)
    def run(self, options, fault):
        with failing(*fault or (-1, None)) as failure:
            self.lake.run(**options | {"formats": [*options["formats"], *self.always]})
        for name, states in self.possible.items():
            after = {self._after(name, state, options["prune"]) for state in states}
            self.possible[name] = states | after if failure.struck else after
        if not failure.struck:
            self.committed = True
            held = self.lake.holds()
            assert all(held.get(name) in states for name, states in self.possible.items())
            self.possible = {name: {held.get(name)} for name in NAMES}
            entries = self.lake.entries()
            for name, mark in self.sources.items():
                assert entries[name].stale == (mark == FAILED != held[name])
                assert entries[name].stale or {*options["formats"]} <= {*entries[name].options.formats}

    @precondition(lambda self: self.committed)
    @rule(fault=faults, retain_hours=st.sampled_from([None, 0]))
    def compact(self, fault, retain_hours):
        with failing(*fault or (-1, None)):
            self.lake.compact(retain_hours)

    @invariant()
    def delta_readers_see_no_document_twice(self):
        for name in ("documents", "pages") if self.always and self.committed else ():
            ids = pa.table(self.lake.table(name).scan())["document_id"].to_pylist()
            assert len(ids) == len(set(ids))

    def teardown(self):
        if hasattr(self, "lake"):
            self.run({"formats": [], "prune": False}, None)
            shutil.rmtree(self.lake.folder)

    def _after(self, name, state, prune):
        if name not in self.sources:
            return ABSENT if prune else state
        return state if self.sources[name] == FAILED and state is not ABSENT else self.sources[name]


def _histories(usual):
    """Each is a dozen whole runs, so few are tried unless PAGEBEAM_HISTORIES asks for more."""
    return int(os.environ.get("PAGEBEAM_HISTORIES", usual))


def test_any_history_ends_with_each_source_once():
    """A failing history is not shrunk, which would take minutes of whole runs."""
    run_state_machine_as_test(
        Ingestion, settings=settings(max_examples=_histories(5), stateful_step_count=15, phases=[Phase.generate])
    )


@pytest.mark.parametrize("store", ["disk", "s3"])
def test_any_history_of_delta_tables(store, request):
    bucket = request.getfixturevalue(store) if store == "s3" else None
    run_state_machine_as_test(
        lambda: Ingestion(bucket, always=["delta"]),
        settings=settings(max_examples=_histories(2), stateful_step_count=12, phases=[Phase.generate]),
    )


@pytest.mark.parametrize(
    ("command", "fault", "formats"),
    [*product(["run", "compact"], Fault, [["ndjson", "markdown"]]), ("run", Fault.KILLED, ["delta"])],
)
def test_a_failure_at_each_write_move_and_delete(lake, command, fault, formats):
    lake.fill(kept="1", changed="2", broken="3", gone="4")
    lake.run(formats=formats, commit_documents=2)
    lake.run()
    shutil.copytree(lake.output, before := lake.folder / "before")
    expected = lake.holds()
    if command == "run":
        lake.fill(changed="5", broken=b"", new="6")
        (lake.sources / "gone.pdf").unlink()
        expected = {"kept": "1", "changed": "5", "broken": "3", "new": "6"}
    # A kill is tried at every step of plain files, and the other cases, which take the same paths, at every third.
    is_sampled = command == "run" and (fault is not Fault.KILLED or formats == ["delta"])
    for at in count(list(Fault).index(fault), 3) if is_sampled else count():
        with failing(at, fault) as failure:
            lake.run(prune=True) if command == "run" else lake.compact()
        lake.run(prune=True)
        assert lake.holds() == expected
        if not failure.struck:
            break
        shutil.rmtree(lake.output)
        shutil.copytree(before, lake.output)
    assert at > 15
