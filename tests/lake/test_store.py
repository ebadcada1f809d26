"""Outputs on filesystems that differ from S3: real folders, and copies that end after they answer."""

import fsspec
import pytest
from fsspec.implementations.local import LocalFileSystem

from pagebeam.lake import commits, ledger
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.runs import Tally
from pagebeam.lake.transaction import Transaction


class Hierarchical(LocalFileSystem):
    """Its folders stay when their files go, and like Azure's its copy has only begun when it answers."""

    def __init__(self, **_):
        super().__init__(auto_mkdir=True)

    @classmethod
    def _strip_protocol(cls, path):
        return super()._strip_protocol(path.removeprefix("tree://bucket"))

    def cp_file(self, source, destination, **_):
        self.pipe_file(destination, b"")

    def put_file(self, local, remote, **_):
        self.pipe_file(remote, self.cat_file(local))

    get_file = put_file


@pytest.fixture
def committed(tmp_path):
    """The transaction after a commit of one file."""
    fsspec.register_implementation("tree", Hierarchical, clobber=True)
    transaction = Transaction.begin(f"tree://bucket{tmp_path}/out", LakeOptions())
    with commits.new_patch(transaction) as patch:
        patch.path("text/a.pdf.txt").write_text("whole")
    return commits.create(transaction, transaction.commit_record([patch.name], transaction.run(Tally(), finished=True)))


def test_a_staged_file_is_deleted_only_when_its_copy_is_whole(committed, tmp_path):
    commits.publish(committed)
    assert (tmp_path / "out/text/a.pdf.txt").read_text() == "whole"


def test_empty_staging_folders_are_no_unfinished_commit(committed, tmp_path):
    assert ledger.is_unfinished(committed.store, committed.head)
    commits.apply(committed.head.patches[0], committed)
    assert not ledger.is_unfinished(committed.store, committed.head)
    commits.sweep(committed)
    assert list(tmp_path.glob("out/_pagebeam/staging/*")) == []
