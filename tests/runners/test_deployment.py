"""The deployment files agree with the code and with each other. No image is built."""

import re
from pathlib import Path

import apache_beam as beam
import yaml
from google.cloud.dataflow_v1beta3 import TemplateMetadata

from pagebeam.formats.registry import FORMATS
from pagebeam.pipeline.config import Job
from pagebeam.runners import dataflow, flink
from pagebeam.runners.template import command_for

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "runners/Dockerfile").read_text()


def test_image_has_the_pinned_beam_and_copies_what_exists():
    assert f"ARG BEAM_VERSION={beam.__version__}\n" in DOCKERFILE
    copied = [name for line in re.findall(r"^COPY (?!--)(.*) ", DOCKERFILE, re.MULTILINE) for name in line.split()]
    assert [name for name in copied if not (ROOT / name).exists()] == []
    assert {"pagebeam", "pipeline", "runners", "transforms"} <= set(copied)


def test_template_takes_each_parameter_of_its_metadata():
    metadata = TemplateMetadata.from_json((ROOT / "runners/metadata.json").read_text())
    values = {"sdk_container_image": "a/b", "input": "gs://in/*.pdf", "manifest": "gs://in/m.csv", "output": "gs://out"}
    values |= {"formats": ",".join(FORMATS), "config": "gs://in/job.yaml"}
    assert [each.name for each in metadata.parameters if re.fullmatch(each.regexes[0], values[each.name])] == [*values]
    assert command_for([f"--{name}={value}" for name, value in values.items()]) == [
        *("pagebeam", "run", "gs://in/*.pdf", "--manifest=gs://in/m.csv", "--output=gs://out"),
        *("--config=gs://in/job.yaml", *(f"--format={name}" for name in FORMATS)),
        *("--runner=dataflow", "--", "--sdk_container_image=a/b"),
    ]


def test_compose_cluster_is_where_the_defaults_look():
    services = yaml.safe_load((ROOT / "runners/compose.yaml").read_text())["services"]
    assert services["jobmanager"]["ports"] == ["127.0.0.1:8081:8081"]
    assert "--flink_master=localhost:8081" in flink.DEFAULTS
    pools = {service["network_mode"] for service in services.values() if service["command"] == "--worker_pool"}
    assert pools == {f"service:{name}" for name, service in services.items() if service["command"] == "taskmanager"}


def test_dataflow_example_passes_the_checks():
    job = Job.load(str(ROOT / "configs/gcs-dataflow.yaml"))
    options = dataflow.new_pipeline(job.beam_options, job.output).options.get_all_options()
    assert options["temp_location"] == "gs://example-lake/documents/_pagebeam/dataflow"
