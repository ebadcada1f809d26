"""`pagebeam run`."""

import logging
import sys
from contextlib import nullcontext
from typing import Any

import click
from msgspec.structs import replace

from pagebeam.lake.runs import Run, total
from pagebeam.lake.transaction import Transaction
from pagebeam.ocr.engines import check_ocr
from pagebeam.pipeline import local, messages, process
from pagebeam.pipeline.config import Job, Runner
from pagebeam.pipeline.flags import flags_for, named_source
from pagebeam.pipeline.progress import progress_bar
from pagebeam.pipeline.terminal import printable, say
from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import is_pipe, masked
from pagebeam.sources.source import Source

EXAMPLES = """\b
Examples:
  pagebeam run pdfs/ -o lake --format parquet --format markdown
  pagebeam run 's3://bucket/**/*.pdf' -o s3://lake/pdfs --prune
  pagebeam run --manifest urls.csv -o lake --max-failed 0.01
  pagebeam run --config job.yaml --dry-run
  pagebeam run --config job.yaml --runner flink -- --flink_master=host:8081

\b
Exit codes:
  0  every document that was tried is ok
  1  the job itself failed; the next run continues from its last commit
  2  a wrong call or config, or no input matched
  3  some document is partial or failed, a listing is incomplete, or a prune was refused"""


class _RunCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:end])
        ctx.params["beam_options"] = args[end + 1 :]
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- BEAM OPTIONS]"]


@click.command("run", cls=_RunCommand, epilog=EXAMPLES)
@click.argument("inputs", nargs=-1)
@click.option("--config", help="A YAML job file with any of these options; flags win.")
@click.option("--quiet", "-q", is_flag=True, help="Print only what went wrong.")
@flags_for(Job, skip=["inputs", "given", "beam_options", *Options.__struct_fields__])
@flags_for(Options)
def command(inputs: tuple[str, ...], config: str | None, quiet: bool, **flags: Any) -> None:
    """Extract files, folders, globs and URLs into an output, or bring it up to date."""
    job = Job.load(config, **flags | ({"inputs": inputs} if inputs else {}))
    if not (job.inputs or job.manifest or job.forget):
        raise UsageError("Name an input, or give --manifest")
    if not job.output:
        raise UsageError("Name the output with -o")
    piped = [named_source(each) for each in job.inputs if is_pipe(each) and job.chosen_runner is Runner.DIRECT]
    job = replace(job, inputs=[each for each in job.inputs if not (piped and is_pipe(each))])
    run = _run_here(job, piped, quiet) if job.chosen_runner is Runner.DIRECT else _run_on_cluster(job, quiet)
    if run:
        say(*messages.problems(run.tally) if quiet else messages.summarise(run, masked(job.output)))
        sys.exit(messages.exit_code(run.tally, job.max_failed))
    if job.dry_run:
        rounds = list(local.plan(job, Transaction.begin(job.output, job), piped))
        tally = total(tally for _, tally in rounds)
        for task in sorted((task for tasks, _ in rounds for task in tasks), key=lambda task: task.uri):
            click.echo(printable(f"{task.reason:9}{task.uri}"))
        say(*messages.problems(tally) if quiet else messages.summarise_plan(tally))
        sys.exit(messages.exit_code(tally, job.max_failed))


def _run_here(job: Job, piped: list[Source], quiet: bool) -> Run | None:
    if job.beam_options:
        say("Warning: Beam's options are for a cluster, which --runner chooses; this run ignores them")
    if job.dry_run:
        check_ocr(job)
        return None
    process.stay_small()
    process.stop_on_signals()
    logging.disable()  # Beam logs each failure that it then raises.
    return local.run_job(job, progress_bar if sys.stderr.isatty() and not quiet else nullcontext, piped)


def _run_on_cluster(job: Job, quiet: bool) -> Run | None:
    from pagebeam.pipeline import cluster

    if run := cluster.launch(job, (lambda _: None) if quiet else say):
        messages.require_a_match(run.tally)
    return run
