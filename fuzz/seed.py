"""Fills each target's corpus with the labelled cases. Run it from this folder."""

import json
from pathlib import Path

SELECTORS: dict[str, int] = {
    "Order": 0, "Invoice": 1, "Review": 2, "Person": 3, "CodeEdit": 4, "Action": 5, "Node": 6, "Pet": 14,
    "Items": 8, "Strings": 9, "Sentiment": 10, "Bool": 11, "Int": 12, "Float": 13, "Any": 15,
}
MIXED: str = '{"day": "4 March 2026", "at": "2026-03-04T10:00:00.5+09:00", "price": "$1,2e3", "pair": [1, true], "map": {"1": {"Boxed": [1, "Empty"]}}, "t": "C", "c": {"name": "a"}}'


def main() -> None:
    cases = [json.loads(line) for line in Path("../tests/cases/replies.jsonl").read_text().splitlines()]
    seeds = [bytes([SELECTORS[case["schema"]]]) + case["reply"].encode() for case in cases] + [b"\x07" + MIXED.encode()]
    for target in Path("fuzz_targets").iterdir():
        corpus = Path("corpus", target.stem)
        corpus.mkdir(parents=True, exist_ok=True)
        for index, seed in enumerate(seeds):
            (corpus / f"seed-{index}").write_bytes(seed)


if __name__ == "__main__":
    main()
