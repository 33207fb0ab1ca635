"""Puts 1 GB of JSON Lines through `feather extract --jsonl`, and prints its time and peak memory.

Usage: python large_log.py FEATHER_BINARY
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent
LOG_BYTES = 1_000_000_000


def write_log(path: Path) -> int:
    """Of every ten replies, five are clean, three need a repair, one is invalid and one cut off."""
    repairable = (HERE / "reply.txt").read_text()
    clean = repairable.replace("},\n  ]", "}\n  ]")
    invalid = clean.replace('"quantity": 4', '"quantity": "several"')
    replies = [clean] * 5 + [repairable] * 3 + [invalid, clean[:600]]
    block = "".join(json.dumps({"reply": reply}) + "\n" for reply in replies).encode()
    blocks = LOG_BYTES // len(block) + 1
    with path.open("wb") as log:
        log.writelines(block for _ in range(blocks))
    return blocks * len(replies)


def main(feather: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.jsonl")
        lines = write_log(log)
        command = [feather, "extract", "--jsonl", "--schema", str(HERE / "schema.json"), str(log)]
        start = time.monotonic()
        process = subprocess.Popen(command, stdout=subprocess.PIPE)
        results = int(subprocess.check_output(["wc", "-l"], stdin=process.stdout))
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - start
    if status != 0 or results != lines:
        sys.exit(f"status {status}, and {results} results for {lines} lines")
    # Linux counts the child from its fork, so this is never less than Python's own size.
    print(f"{lines} lines in {seconds:.1f} s, in at most {usage.ru_maxrss * 1024 / 1e6:.1f} MB")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
