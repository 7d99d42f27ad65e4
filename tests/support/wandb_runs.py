"""Reading offline W&B runs back."""

import json
import subprocess
import sys

from wandb.proto.wandb_internal_pb2 import RunRecord


def summaries(folder):
    command = [sys.executable, "-m", "wandb", "leet", "summary"]
    return [
        json.loads(subprocess.run([*command, path], capture_output=True, check=True).stdout)
        for path in sorted(folder.glob("**/offline-run-*/*.wandb"))
    ]


def count_in_group(folder, group):
    """`wandb leet` does not show the group, so look for its field in the stored records."""
    field = RunRecord(run_group=group).SerializeToString()
    return sum(field in path.read_bytes() for path in folder.glob("**/offline-run-*/*.wandb"))
