"""Compares the build of 50 derived structs under Feather with the same under serde and garde."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

CORE: Path = Path(__file__).resolve().parent.parent / "feather-core"
STRUCTS: int = 50
# A type, Feather's rule, and garde's.
FIELDS: list[tuple[str, str, str]] = [
    ("String", "max_length = 80", "length(max = 80)"),
    ("u32", "gt = 0", "range(min = 1)"),
    ("f64", "ge = 0", "range(min = 0.0)"),
    ("bool", "", "skip"),
    ("Option<String>", "", "skip"),
    ("Vec<String>", "max_items = 9", "length(max = 9)"),
    ("i64", "", "skip"),
    ("String", "", "length(min = 1)"),
]


def source(is_feather: bool) -> str:
    derives = "feather_core::StructuredOutput" if is_feather else "serde::Deserialize, garde::Validate"
    items, calls = ["#![allow(dead_code)]"], []
    for number in range(STRUCTS):
        fields = ""
        for index in range(len(FIELDS)):
            kind, ours, theirs = FIELDS[(index + number) % len(FIELDS)]
            rule = f"#[garde({theirs})]" if not is_feather else f"#[feather({ours})]" if ours else ""
            fields += f"{rule} field_{number}_{index}: {kind},\n"
        items.append(f"#[derive({derives})]\nstruct S{number} {{\n{fields}}}")
        read = (
            f"<S{number} as feather_core::StructuredOutput>::extract(&text).map_err(|e| e.to_string())"
            if is_feather
            else f"serde_json::from_str::<S{number}>(&text).map_err(|e| e.to_string())"
            ".and_then(|v| garde::Validate::validate(&v).map(|()| v).map_err(|e| e.to_string()))"
        )
        calls.append(f"let _ = std::hint::black_box({read});")
    return "\n".join([*items, "fn main() { let text = std::env::args().next().unwrap();", *calls, "}"])


def measure(folder: Path, dependencies: str, code: str) -> str:
    (folder / "src").mkdir(parents=True)
    manifest = '[package]\nname = "probe"\nedition = "2024"\n[profile.release]\nstrip = true\n[dependencies]\n'
    (folder / "Cargo.toml").write_text(manifest + dependencies)
    cells: list[str] = []
    for flags in ([], ["--release"]):
        times: list[float] = []
        # The first build also compiles the dependencies.
        for _ in range(3):
            (folder / "src/main.rs").write_text(code)
            start = time.perf_counter()
            subprocess.run(["env", "CARGO_INCREMENTAL=0", "cargo", "build", "-q", *flags], cwd=folder, check=True)
            times.append(time.perf_counter() - start)
        cells.append(f"{min(times[1:]):.1f} s | {times[0]:.0f} s")
    return " | ".join([*cells, f"{(folder / 'target/release/probe').stat().st_size // 1024} KB"])


def main() -> None:
    peers = 'serde = { version = "1", features = ["derive"] }\nserde_json = "1"\ngarde = { version = "0.23", features = ["derive"] }'
    print("| derives | debug | with dependencies | release | with dependencies | stripped binary |\n|" + " --- |" * 6)
    with tempfile.TemporaryDirectory() as scratch:
        print(f"| Feather | {measure(Path(scratch, 'a'), f'feather-core = {{ path = {str(CORE)!r} }}', source(True))} |")
        sys.stdout.flush()
        print(f"| serde + garde | {measure(Path(scratch, 'b'), peers, source(False))} |")


if __name__ == "__main__":
    main()
