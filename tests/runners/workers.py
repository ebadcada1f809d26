"""A pool of Python workers for one TaskManager: `python workers.py HOST:PORT`.

Flink asks for a new worker at each of the job's steps. Beam's own pool cannot be given an address, and loads Beam anew
for each worker, which doubles a short job's time. Here each is a process forked from one that has loaded it.
"""

import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
from apache_beam.portability.api import beam_fn_api_pb2, beam_fn_api_pb2_grpc
from apache_beam.runners.worker.sdk_worker import SdkHarness

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["apache_beam.runners.worker.sdk_worker", "pagebeam.pipeline.cluster_graph", "s3fs"])


def work(control_address, worker_id):
    SdkHarness(control_address, worker_id=worker_id).run()


class Pool(beam_fn_api_pb2_grpc.BeamFnExternalWorkerPoolServicer):
    def __init__(self):
        self._workers = {}

    def StartWorker(self, request, _context):
        worker = PROCESSES.Process(target=work, args=(request.control_endpoint.url, request.worker_id))
        worker.start()
        self._workers[request.worker_id] = worker
        return beam_fn_api_pb2.StartWorkerResponse()

    def StopWorker(self, request, _context):
        if worker := self._workers.pop(request.worker_id, None):
            worker.terminate()
        return beam_fn_api_pb2.StopWorkerResponse()


if __name__ == "__main__":
    server = grpc.server(ThreadPoolExecutor(1))
    beam_fn_api_pb2_grpc.add_BeamFnExternalWorkerPoolServicer_to_server(Pool(), server)
    server.add_insecure_port(sys.argv[1])
    server.start()
    server.wait_for_termination()
