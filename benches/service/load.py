"""Loads Feather and then the peer with wrk, and prints each one's rate and memory. Linux only.

Usage: python load.py FEATHER_BINARY [SECONDS]
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
SAMPLES = 6


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def first_answer(url: str, body: Path) -> Any:
    """Also waits for the server to start."""
    request = urllib.request.Request(url, body.read_bytes(), {"Content-Type": "application/json"})
    for _ in range(100):
        try:
            with urllib.request.urlopen(request, timeout=10) as response:
                return json.load(response)["data"]
        except OSError:
            time.sleep(0.2)
    sys.exit(f"{url} did not start")


def stat_total(pid: int, *fields: int) -> int:
    """Adds up fields of /proc/PID/stat, numbered as in proc(5), over a process tree."""
    stat = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    own = sum(int(stat[field - 3]) for field in fields)
    return own + sum(stat_total(int(child), *fields) for child in children)


def resident_mb(pid: int) -> float:
    return stat_total(pid, 24) * os.sysconf("SC_PAGE_SIZE") / 1e6


def cpu_seconds(pid: int) -> float:
    return stat_total(pid, 14, 15) / os.sysconf("SC_CLK_TCK")


def measure(name: str, command: list[str], body: Path, seconds: int) -> tuple[float, Any]:
    port = free_port()
    url = f"http://127.0.0.1:{port}/v1/parse"
    server = subprocess.Popen([*command, "--port", str(port)])
    try:
        answer = first_answer(url, body)
        time.sleep(2)  # For the remaining workers to start.
        load_before, cpu_before = round(os.getloadavg()[0], 2), cpu_seconds(server.pid)
        wrk = subprocess.Popen(
            ["wrk", "-t1", "-c64", f"-d{seconds}s", "-s", HERE / "post.lua", url, "--", body],
            stdout=subprocess.PIPE,
        )
        memory = []
        for _ in range(SAMPLES):
            time.sleep(seconds / SAMPLES)
            memory.append(round(resident_mb(server.pid), 1))
        figures = json.loads(wrk.communicate()[0].splitlines()[-1])
        # Other work on the machine disturbs this less than it does the rate.
        cores_used = (cpu_seconds(server.pid) - cpu_before) / seconds
        figures["cpu_us_per_request"] = round(cores_used / figures["requests_per_second"] * 1e6)
    finally:
        server.terminate()
        server.wait()
    print(name, json.dumps(figures | {"resident_mb": memory, "load_before": load_before}))
    return figures["requests_per_second"], answer


def main(feather: str, seconds: str = "60") -> None:
    cores = str(len(os.sched_getaffinity(0)))
    uvicorn = [sys.executable, "-m", "uvicorn", "peer:app", "--app-dir", str(HERE)]
    uvicorn += ["--workers", cores, "--log-level", "warning"]
    text, schema = (HERE / "reply.txt").read_text(), json.loads((HERE / "schema.json").read_text())
    with tempfile.TemporaryDirectory() as folder:
        body = Path(folder, "body.json")
        body.write_text(json.dumps({"text": text, "schema": schema}))
        rate, answer = measure("feather", [feather, "serve"], body, int(seconds))
        peer_rate, peer_answer = measure("peer", uvicorn, body, int(seconds))
    if answer != peer_answer:
        sys.exit("the two services gave different answers")
    print(f"ratio {rate / peer_rate:.1f}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
