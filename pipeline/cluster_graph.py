"""The job as a cluster runs it: one graph with one commit, of the same size for any corpus."""

import apache_beam as beam
from apache_beam.pvalue import AsList, AsSingleton

from pagebeam.formats.chunk_sizes import sizes_for
from pagebeam.lake.commits import overlap
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.transaction import Transaction
from pagebeam.ocr.engines import check_ocr
from pagebeam.pipeline.config import Job
from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options
from pagebeam.sources.source import Source
from pagebeam.transforms.commit import CommitWork, Recover, StageDocuments
from pagebeam.transforms.extract import ExtractSources
from pagebeam.transforms.plan import PlanTasks
from pagebeam.transforms.read import ListPdfs
from pagebeam.version import __version__


def whole_job(pipeline: beam.Pipeline, job: Job, launched: Transaction) -> None:
    """Finish what an earlier run left, list, skip what is done, extract and commit."""
    options = launched.options.only(Options)
    spool = launched.store.uri(f"{launched.staging}/spool")  # So that it is swept up with the staged files.
    begin = beam.Map(_begin, launched.output, launched.options, launched.run_id, launched.number, __version__)
    begun = pipeline | beam.Impulse() | "Begin" >> begin | Recover()
    listing = ListPdfs(job.inputs, job.manifest, options, launched.own_folders, launched.indexes(), prune=job.prune)
    listed, listings = pipeline | listing
    tasks, tallies = (listed, listings, begun) | PlanTasks()
    sources = tasks | "Sources" >> beam.FlatMap(lambda task: [task.source] if task.source else []).with_output_types(
        Source
    )
    staged = (tasks, sources | ExtractSources(options, spool)) | StageDocuments(AsSingleton(begun))
    staged | CommitWork(AsSingleton(begun), AsList(tallies))


def _begin(_: bytes, output: str, options: LakeOptions, run_id: str, number: int, launched_with: str) -> Transaction:
    if launched_with != __version__:
        raise UsageError(f"The workers have Pagebeam {__version__}, and this machine {launched_with}; use the same")
    check_ocr(options)
    sizes_for(options)
    transaction = Transaction.begin(output, options, run_id)
    if transaction.number != number and transaction.head.run_id != run_id:  # The graph's options may be out of date.
        raise overlap(transaction.store)
    return transaction
