"""Running a job on a cluster: one graph that lists, extracts and commits, while the launcher only watches."""

from collections.abc import Callable
from importlib import import_module

from pagebeam.lake import commits, ledger
from pagebeam.lake.runs import Run
from pagebeam.lake.store import unique
from pagebeam.lake.transaction import Transaction
from pagebeam.pipeline.cluster_graph import whole_job
from pagebeam.pipeline.config import Job
from pagebeam.records.diagnostics import UsageError
from pagebeam.sources.addresses import scheme_of
from pagebeam.sources.secrets import refuse_literal_secrets

LOCAL_SCHEMES = ("file", "local", "memory")
MOST_INPUTS = 1000  # Each is written into the graph, of which Dataflow takes 10 MB.


def launch(job: Job, say: Callable[[str], None]) -> Run | None:
    """Check the job, run it and wait. Gives None if it has not run: in a dry run, and in a template's launcher."""
    _check(job)
    runner = import_module(f"pagebeam.runners.{job.chosen_runner}")
    pipeline = runner.new_pipeline(job.beam_options, job.output)
    transaction = Transaction.begin(job.output, job)
    whole_job(pipeline, job, transaction)
    if job.dry_run:
        say(f"The graph is valid for {job.chosen_runner.title()}, in {runner.translate(pipeline).ByteSize():,} bytes")
        return None
    with commits.explained(transaction):
        _try_writing(transaction)
        try:
            ran = runner.submit(pipeline, say)
        except KeyboardInterrupt:
            say("Stopped watching. A job that has started runs on to its commit, unless you cancel it on its page")
            raise
    return ledger.read_run(transaction.store, transaction.run_id) if ran else None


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
