"""The job as a cluster runs it: one graph with one commit, of the same size for any corpus."""

import apache_beam as beam

from pagebeam.lake.commits import Transaction
from pagebeam.lake.ledger import Commit
from pagebeam.lake.planning import ListingResult, Task
from pagebeam.lake.runs import Tally
from pagebeam.ocr.engines import check_ocr
from pagebeam.pipeline.config import Job
from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options
from pagebeam.sources.source import Source
from pagebeam.transforms.commit import CommitDocuments, Publish, ReadHead
from pagebeam.transforms.extract import FinishDocuments, StartDocuments
from pagebeam.transforms.plan import PlanTasks
from pagebeam.transforms.read import ListPdfs
from pagebeam.version import __version__


def whole_job(pipeline: beam.Pipeline, job: Job, transaction: Transaction) -> None:
    """Finish what an earlier run left, list, skip what is done, extract and commit."""
    options = job.only(Options)
    head = (
        pipeline
        | ReadHead(transaction)
        | beam.Map(_check_worker, __version__, options)
        | "Recover" >> Publish(transaction)
    )
    sources, ended = pipeline | ListPdfs(job.inputs, job.manifest, options, ignoring=transaction.own_folders)
    tasks, planned = (sources, ended | beam.FlatMap(_prunable, job.prune), head) | PlanTasks(transaction)
    spool = transaction.store.uri(f"{transaction.staging}/spool")  # So that it is swept up with the staged files.
    documents = tasks | beam.FlatMap(_sources) | StartDocuments(options, spool) | FinishDocuments(options, spool)
    tallies = (planned, ended | beam.Map(_tally)) | "Tallies" >> beam.Flatten()
    (tasks, documents, tallies) | CommitDocuments(transaction)


def _check_worker(head: Commit, launched_with: str, options: Options) -> Commit:
    if launched_with != __version__:
        raise UsageError(f"The workers have Pagebeam {__version__}, and this machine {launched_with}; use the same")
    check_ocr(options)
    return head


def _prunable(listed: ListingResult, prune: bool) -> list[str]:
    return [listed.root] if prune and listed.whole else []


def _sources(task: Task) -> list[Source]:
    return [task.source] if task.source else []


def _tally(listed: ListingResult) -> Tally:
    return listed.tally
