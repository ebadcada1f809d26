"""The job as a cluster runs it: one graph, whose size depends on its number of parts and not on the corpus."""

import apache_beam as beam

from pagebeam.formats.chunk_sizes import sizes_for
from pagebeam.lake.commits import overlap
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.transaction import Transaction
from pagebeam.ocr.engines import check_ocr
from pagebeam.pipeline.config import Job
from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options
from pagebeam.transforms.commit import Recover
from pagebeam.transforms.parts import CommitInParts
from pagebeam.transforms.plan import PlanTasks
from pagebeam.transforms.read import ListPdfs
from pagebeam.version import __version__


def whole_job(pipeline: beam.Pipeline, job: Job, launched: Transaction, parts: int) -> None:
    """Finish what an earlier run left, list, skip what is done, and then extract and commit that many parts at most."""
    options = launched.options.only(Options)
    begin = beam.Map(_begin, launched.output, launched.options, launched.run_id, launched.number, __version__)
    begun = pipeline | beam.Impulse() | "Begin" >> begin | Recover()
    listing = ListPdfs(job.inputs, job.manifest, options, launched.own_folders, launched.indexes(), prune=job.prune)
    listed, listings = pipeline | listing
    tasks, tallies = (listed, listings, begun) | PlanTasks()
    # Each part's spool is swept up with its staged files.
    spools = [launched.store.uri(f"{launched.staging_of(launched.number + index)}/spool") for index in range(parts)]
    (tasks, tallies, begun) | CommitInParts(options, spools, job.part_documents, to_the_end=job.parts > 0)


def _begin(_: bytes, output: str, options: LakeOptions, run_id: str, number: int, launched_with: str) -> Transaction:
    if launched_with != __version__:
        raise UsageError(f"The workers have Pagebeam {__version__}, and this machine {launched_with}; use the same")
    check_ocr(options)
    sizes_for(options)
    transaction = Transaction.begin(output, options, run_id)
    if transaction.number != number and transaction.head.run_id != run_id:  # The graph's options may be out of date.
        raise overlap(transaction.store)
    return transaction
