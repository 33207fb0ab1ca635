"""Times feather_llm beside its peers, from a reply to a pydantic model.

Needs: pip install ../feather-python pydantic json_repair baml-py
"""

import functools
import json
import re
import timeit
from collections.abc import Callable

import feather_llm
import json_repair
import peer_types as types
from baml_py import BamlRuntime
from peer_types import BAML_TYPES, Invoice, Item


def invoice(rows: int) -> Invoice:
    items = [Item(name=f"Oak shelf, model {row}", quantity=row + 1, unit_price=4.25 * row) for row in range(rows)]
    return Invoice(vendor="Larkfield Joinery", number="LJ-2291", currency="USD", total=190.5, paid=False, items=items)


def best(jobs: list[Callable[[], object]]) -> list[float]:
    """Microseconds for one call of each, in its best batch. They take turns."""
    calls = [max(1, int(0.003 / timeit.timeit(job, number=1))) for job in jobs]
    rounds = [[timeit.timeit(job, number=n) / n * 1e6 for job, n in zip(jobs, calls)] for _ in range(25)]
    return [min(times) for times in zip(*rounds)]


def main() -> None:
    function = 'function Ask() -> Invoice {\n  client Unused\n  prompt #"none"#\n}'
    runtime = BamlRuntime.from_files(".", {"types.baml": BAML_TYPES + function}, {})
    context = runtime.create_context_manager()

    readers: list[Callable[[str], object]] = [
        lambda reply: feather_llm.extract(Invoice, reply),
        lambda reply: Invoice.model_validate(json_repair.loads(reply)),
        lambda reply: runtime.parse_llm_response("Ask", reply, types, types, types, False, context, None, None, {}),
        Invoice.model_validate_json,
    ]
    print("| reply | Feather | json_repair + pydantic | BAML | `model_validate_json` |\n|" + " --- |" * 5)
    for size, rows in (("1 KB", 10), ("100 KB", 1000)):
        wanted = invoice(rows)
        clean = json.dumps(wanted.model_dump(), indent=2)
        damaged = re.sub(r'"(\w+)":', r"\1:", clean).replace('"', "'").replace("\n    }", ",\n    }")
        for name, reply in (("clean", clean), ("fenced", f"Here it is:\n```json\n{clean}\n```"), ("damaged", damaged)):
            able = readers if name == "clean" else readers[:-1]
            assert all(read(reply) == wanted for read in able)
            ours, *others = best([functools.partial(read, reply) for read in able])
            cells = [f"{time / ours:.2f}×" for time in others] + ["refuses"] * (len(readers) - len(able))
            print(f"| {size}, {name} | {ours:,.0f} µs | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
