"""Compares the build of 50 derived structs under Feather with the same under serde and garde."""

import subprocess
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


def source(is_feather: bool, structs: int) -> str:
    derives = "feather_core::StructuredOutput" if is_feather else "serde::Deserialize, garde::Validate"
    items, calls = ["#![allow(dead_code)]"], []
    for number in range(structs):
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


def build(folder: Path, code: str, flags: list[str]) -> float:
    """Gives the seconds that it took."""
    (folder / "src/main.rs").write_text(code)
    start = time.perf_counter()
    subprocess.run(["env", "CARGO_INCREMENTAL=0", "cargo", "build", "-q", *flags], cwd=folder, check=True)
    return time.perf_counter() - start


def measure(folder: Path, dependencies: str, is_feather: bool) -> str:
    (folder / "src").mkdir(parents=True)
    manifest = '[package]\nname = "probe"\nedition = "2024"\n[profile.release]\nstrip = true\n[dependencies]\n'
    (folder / "Cargo.toml").write_text(manifest + dependencies)
    cells: list[str] = []
    for flags in ([], ["--release"]):
        # The first build also compiles the dependencies.
        first, *later = [build(folder, source(is_feather, STRUCTS), flags) for _ in range(3)]
        cells.append(f"{min(later):.1f} s | {first:.0f} s")
    binary = folder / "target/release/probe"
    size = binary.stat().st_size / 1024
    build(folder, source(is_feather, 1), ["--release"])
    each = (size - binary.stat().st_size / 1024) / (STRUCTS - 1)
    return " | ".join([*cells, f"{size:.0f} KB", f"{each:.1f} KB"])


def main() -> None:
    ours = f"feather-core = {{ path = {str(CORE)!r} }}"
    peers = 'serde = { version = "1", features = ["derive"] }\nserde_json = "1"\ngarde = { version = "0.23", features = ["derive"] }'
    print("| derives | debug | with dependencies | release | with dependencies | stripped binary | each struct adds |")
    print("|" + " --- |" * 7)
    with tempfile.TemporaryDirectory() as scratch:
        print(f"| Feather | {measure(Path(scratch, 'a'), ours, True)} |", flush=True)
        print(f"| serde + garde | {measure(Path(scratch, 'b'), peers, False)} |")


if __name__ == "__main__":
    main()
