"""Running a job on a cluster: graphs that list, extract and commit, while the launcher only watches."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from msgspec.structs import replace

from pagebeam.lake import commits, ledger
from pagebeam.lake.runs import Run
from pagebeam.lake.store import unique
from pagebeam.lake.transaction import Transaction
from pagebeam.lake.wording import counted
from pagebeam.pipeline.cluster_graph import whole_job
from pagebeam.pipeline.config import Job
from pagebeam.records.diagnostics import UsageError
from pagebeam.sources.addresses import scheme_of
from pagebeam.sources.secrets import refuse_literal_secrets

LOCAL_SCHEMES = ("file", "local", "memory")
MOST_INPUTS = 1000  # Each is written into the graph, of which Dataflow takes 10 MB.
UNWATCHED_PARTS = 10


def launch(job: Job, say: Callable[[str], None]) -> Run | None:
    """Check the job, run it and wait. Gives None if it has not run: in a dry run, and in a template's launcher.

    Nobody knows the work before the workers have listed it, and even an empty part takes a cluster some time. So the
    first graph has one part, and later ones as many as remain, unless `parts` asks for one graph that does it all.
    """
    _check(job)
    runner = import_module(f"pagebeam.runners.{job.chosen_runner}")
    if job.parts > runner.PARTS_IN_A_JOB:
        raise UsageError(
            f"One job on {job.chosen_runner.title()} has at most {counted(runner.PARTS_IN_A_JOB, 'part')}. "
            "Without --parts, the command starts as many jobs as the work needs"
        )
    pipeline = runner.new_pipeline(job.beam_options, job.output)
    if not (job.parts or runner.is_watched(pipeline)):
        job = replace(job, parts=UNWATCHED_PARTS)
    transaction = Transaction.begin(job.output, job)
    whole_job(pipeline, job, transaction, job.parts or 1)
    if job.dry_run:
        say(f"The graph is valid for {job.chosen_runner.title()}, in {runner.translate(pipeline).ByteSize():,} bytes")
        return None
    while (run := _submit(runner, pipeline, job, transaction, say)) and run.remainder:
        say(f"Committed {counted(run.tally.tried, 'document')}; about {counted(run.remainder.parts, 'part')} to go")
        transaction = Transaction.begin(job.output, job, run.run_id)
        if not transaction.run_so_far:
            raise commits.overlap(transaction.store)
        pipeline = runner.new_pipeline(job.beam_options, job.output)
        whole_job(pipeline, job, transaction, min(run.remainder.parts, runner.PARTS_IN_A_JOB))
    return run


def _submit(runner: Any, pipeline: Any, job: Job, transaction: Transaction, say: Callable[[str], None]) -> Run | None:
    with commits.explained(transaction):
        _try_writing(transaction)
        try:
            runner.submit(pipeline, say)
        except KeyboardInterrupt:
            rest = "" if job.parts else ". If `pagebeam status` then says that the run is not finished, run again"
            say(f"Stopped watching. A job that has started runs on to its end, unless you cancel it on its page{rest}")
            raise
    return ledger.read_run(transaction.store, transaction.run_id) if runner.is_watched(pipeline) else None


def _check(job: Job) -> None:
    refuse_literal_secrets(job, [*job.inputs, *filter(None, [job.manifest]), job.output])
    if len(job.inputs) > MOST_INPUTS:
        raise UsageError(f"A job's graph holds at most {MOST_INPUTS:,} inputs; list them in a --manifest instead")
    if any(flag.startswith("--dry_run") for flag in job.beam_options):
        raise UsageError("For a dry run, give --dry-run before `--`, not Beam's --dry_run")
    places = {"manifest": job.manifest, "output": job.output, "cache": job.cache, "password file": job.password_file}
    for role, address in [*(("input", each) for each in job.inputs), *places.items()]:
        if address and scheme_of(address) in LOCAL_SCHEMES:
            raise UsageError(
                f"The {role} {address} is on this machine, which {job.chosen_runner.title()}'s workers cannot see. "
                "Use a bucket such as s3://... or gs://..., or --runner direct"
            )


def _try_writing(transaction: Transaction) -> None:
    """An output that is not there looks empty, and would fail the job only after its workers had started."""
    name = f"{transaction.staging}/{unique()}"
    transaction.store.put(name, b"")
    transaction.store.remove(name)
