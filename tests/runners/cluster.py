"""A Flink cluster on loopback: a JobManager, and two TaskManagers that each have a pool of Python workers beside them.

`make test-flink` installs its parts under build/flink. The workers have the wheel, and cannot see the sources.
"""

import os
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil
import requests
import yaml

INSTALLED = Path(__file__).parents[2] / "build/flink"
FLINK = INSTALLED / "dist/pyflink"
POOL = [INSTALLED / "workers/bin/python", Path(__file__).with_name("workers.py")]
PATIENCE = 600  # Seconds, enough for a machine that is busy with other things.
SETTINGS = {
    "jobmanager.bind-host": "127.0.0.1",
    "jobmanager.rpc.address": "127.0.0.1",
    "rest.bind-address": "127.0.0.1",
    "rest.address": "127.0.0.1",
    "taskmanager.bind-host": "127.0.0.1",
    "taskmanager.host": "127.0.0.1",
    "taskmanager.numberOfTaskSlots": 1,
    "jobmanager.memory.process.size": "1200m",
    "jobmanager.memory.jvm-metaspace.size": "512m",
    "taskmanager.memory.process.size": "1800m",
    "taskmanager.memory.jvm-metaspace.size": "512m",
    "taskmanager.memory.task.off-heap.size": "128m",
    "taskmanager.memory.managed.size": "96m",
    "taskmanager.memory.network.min": "256m",
    "taskmanager.memory.network.max": "256m",
    "taskmanager.runtime.large-record-handler": True,
    "restart-strategy.type": "exponential-delay",
    "restart-strategy.exponential-delay.attempts-before-reset-backoff": 6,
    "heartbeat.timeout": "120 s",
    "heartbeat.interval": "2 s",
    "pekko.ask.timeout": "120 s",
}
SHORT_LIVED = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.net.preferIPv4Stack=true"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Cluster:
    """Runs inside a `with` block, and keeps its logs in `folder`. The workers get `environment` too."""

    def __init__(self, folder, environment):
        self.folder = folder
        self._environment = os.environ | {"PYTHONPATH": ""} | environment
        self._ports = {"rest.port": free_port(), "jobmanager.rpc.port": free_port()}
        self._pool_port = free_port()
        self.url = f"http://127.0.0.1:{self._ports['rest.port']}"
        self.flags = [
            f"--flink_master={self.url}",
            f"--flink_job_server_jar={INSTALLED / 'job-server.jar'}",
            f"--environment_config=workers:{self._pool_port}",
        ]
        self.processes = {}

    def __enter__(self):
        assert [name for name, link in psutil.net_if_stats().items() if link.isup] == ["lo"], "use scripts/on-loopback"
        try:
            self._start_flink("jobmanager", "jobmanager.sh")
            for machine in (1, 2):
                self.start_task_manager(machine)
                self._start(f"pool-{machine}", [*POOL, f"127.0.0.{machine}:{self._pool_port}"])
            self.await_task_managers()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for name in list(self.processes):
            self.kill(name)

    def get(self, path):
        return requests.get(f"{self.url}/{path}", timeout=PATIENCE).json()

    def latest_job(self):
        newest = max(self.get("jobs/overview")["jobs"], key=lambda job: job["start-time"])
        return self.get(f"jobs/{newest['jid']}")

    def cancel_latest_job(self):
        requests.patch(f"{self.url}/jobs/{self.latest_job()['jid']}", timeout=PATIENCE)
        while self.latest_job()["state"] not in ("CANCELED", "FAILED", "FINISHED"):
            time.sleep(0.2)

    def start_task_manager(self, machine):
        """To each TaskManager, the name `workers` is its own pool, as `localhost` would be on its own machine."""
        hosts = self.folder / f"hosts-{machine}"
        hosts.write_text(f"127.0.0.{machine} workers\n127.0.0.1 localhost {socket.gethostname()}\n")
        self._start_flink(f"taskmanager-{machine}", "taskmanager.sh", f"-Djdk.net.hosts.file={hosts}")

    def await_task_managers(self):
        while True:
            assert [name for name, process in self.processes.items() if process.poll() is not None] == [], self.folder
            with suppress(requests.RequestException):
                if self.get("overview").get("taskmanagers") == 2:
                    return
            time.sleep(0.5)

    def family(self, name):
        parent = psutil.Process(self.processes[name].pid)
        return [parent, *parent.children(recursive=True)]

    def python_workers(self):
        """Each pool's grandchildren, which its fork server started."""
        helpers = [helper for machine in (1, 2) for helper in self.family(f"pool-{machine}")[0].children()]
        return [worker for helper in helpers for worker in helper.children()]

    def kill(self, name):
        for process in self.family(name):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.processes.pop(name).wait()

    def _start_flink(self, name, script, java_options=""):
        conf = self.folder / name
        conf.mkdir(exist_ok=True)
        opens = yaml.safe_load((FLINK / "conf/config.yaml").read_text())["env"]["java"]["opts"]["all"]
        java = {"env.java.opts.all": f"{opens} {SHORT_LIVED} -Djava.io.tmpdir={conf} {java_options}"}
        (conf / "config.yaml").write_text(yaml.safe_dump(SETTINGS | self._ports | java, width=10_000))
        (conf / "log4j-console.properties").write_bytes((FLINK / "conf/log4j-console.properties").read_bytes())
        folders = dict.fromkeys(("FLINK_CONF_DIR", "FLINK_LOG_DIR", "FLINK_PID_DIR"), str(conf))
        self._start(name, ["bash", FLINK / "bin" / script, "start-foreground"], **folders)

    def _start(self, name, command, **variables):
        with (self.folder / f"{name}.log").open("ab") as log:
            self.processes[name] = subprocess.Popen(
                command, cwd=self.folder, env=self._environment | variables, stdout=log, stderr=log
            )
