"""Times citations beside LangExtract's aligner: twenty values in 200 KB of a generated contract."""

import json
import random
import subprocess
import tempfile
import timeit
from pathlib import Path

from langextract import data, resolver

CLAUSE: str = "the supplier shall deliver goods within days of written notice and pay any fee due under this clause"
WORDS: list[str] = CLAUSE.split()


def document() -> tuple[str, list[tuple[str, object]]]:
    """The text, and each value as it is written there and as a model would give it."""
    dice, lines = random.Random(1), []
    values: list[tuple[str, object]] = []
    for clause in range(1430):
        amount, party = dice.randrange(10**7) / 100, f"Larkfield {dice.choice(WORDS).title()} {clause} Ltd"
        lines.append(f"{clause}. {party}: {' '.join(dice.choices(WORDS, k=16))}, ${amount:,.2f} by {clause % 28 + 1} May 2026.")
        if clause % 143 == 70:
            values += [(party, party), (f"{amount:,.2f}", amount)]
    return "\n".join(lines), values


def main() -> None:
    source, values = document()
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "source"), Path(folder, "reply")]
        files[0].write_text(source)
        files[1].write_text(json.dumps([value for _, value in values]))
        command = ["cargo", "run", "-q", "--release", "--bin", "cite", *map(str, files)]
        ours = float(subprocess.check_output(command, cwd=Path(__file__).parent)) / 1e9

    def align() -> object:
        extractions = [data.Extraction("value", written) for written, _ in values]
        return list(resolver.Resolver().align(extractions, source, 0, 0))

    theirs = min(timeit.repeat(align, number=1, repeat=5))
    print(f"{len(values)} values in {len(source) / 1e3:.0f} KB: Feather {ours * 1e3:.2f} ms, LangExtract {theirs * 1e3:.0f} ms, {theirs / ours:.0f}x")


if __name__ == "__main__":
    main()
