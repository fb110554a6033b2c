"""Another agency's program: it has stubs generated from proto/, and nothing else of stormplan.

Usage: generated_client.py STUBS HOST:PORT FILE LEVEL, with the token in STORMPLAN_TOKEN.
"""

import json
import os
import sys
from pathlib import Path
from types import ModuleType

import grpc

stubs, server, file, level = sys.argv[1:]
# The stubs' package bears the product's name; this keeps the installed one out of reach.
sys.modules["stormplan"] = ModuleType("stormplan")
sys.modules["stormplan"].__path__ = [str(Path(stubs, "stormplan"))]

from stormplan.v1 import desk_documents_pb2 as documents  # noqa: E402
from stormplan.v1 import desk_pb2_grpc  # noqa: E402
from stormplan.v1 import desk_record_pb2 as record  # noqa: E402

desk = desk_pb2_grpc.DeskStub(grpc.insecure_channel(server))
options = {
    "metadata": [("authorization", f"Bearer {os.environ['STORMPLAN_TOKEN']}")],
    "timeout": 300,
}


def wait_for(document, kind, level=""):
    for _ in desk.Watch(record.WatchRequest(document=document, topics=["job"]), **options):
        jobs = desk.ListJobs(record.ListJobsRequest(document=document), **options).jobs
        job = next(job for job in jobs if (job.kind, job.level) == (kind, level))
        if job.state == "failed":
            sys.exit(job.reason)
        if job.state == "done":
            return


upload = documents.UploadRequest(name=Path(file).name, data=Path(file).read_bytes())
id = desk.Upload(upload, **options).id
wait_for(id, "read")
desk.Approve(documents.ApproveRequest(document=id, version=1), **options)
wait_for(id, "level", level)
stored = desk.GetPlan(documents.GetPlanRequest(document=id, level=level), **options)

ours = [module for name, module in sys.modules.items() if name.startswith("stormplan")]
assert all(
    getattr(module, "__file__", None) is None or module.__file__.startswith(stubs)
    for module in ours
)
task = stored.task
print(
    json.dumps({"domain": task.domain, "problem": task.problem, "actions": [*stored.plan.actions]})
)
