"""The labelled replies that the Rust tests read."""

import json
from pathlib import Path

import feather_llm
import pytest

FOLDER = Path(__file__).parents[2] / "tests" / "cases"
SCHEMAS = json.loads((FOLDER / "schemas.json").read_text(encoding="utf-8"))


def cases(*names):
    lines = [line for name in names for line in (FOLDER / f"{name}.jsonl").read_bytes().splitlines()]
    return [pytest.param(case, id=case["id"]) for case in map(json.loads, lines)]


def same(wanted, got):
    """An absent key is null, and keys that the label lacks don't count."""
    if isinstance(wanted, dict):
        return isinstance(got, dict) and all(same(value, got.get(key)) for key, value in wanted.items())
    if isinstance(wanted, list):
        return isinstance(got, list) and len(wanted) == len(got) and all(map(same, wanted, got))
    return wanted == got and isinstance(wanted, bool) == isinstance(got, bool)


@pytest.mark.parametrize("case", cases("replies", "models", "reading", "imports", "notations"))
def test_reply(case):
    if case.get("kind") == "big_number" and "value" not in case:
        # Rust must refuse an integer past 64 bits, and Python can hold it.
        case = {**case, "value": json.loads(case["reply"])}
    schema = SCHEMAS[case["schema"]] if isinstance(case["schema"], str) else case["schema"]
    try:
        got = feather_llm.extract(schema, case["reply"])
    except feather_llm.ExtractError as error:
        assert "value" not in case or case.get("may_refuse")
        assert not isinstance(case.get("error"), list) or error.kind in case["error"]
        assert set(case.get("paths", [])) <= {issue.path for issue in error.issues}
    else:
        assert "value" in case and same(case["value"], got), got


@pytest.mark.parametrize("case", cases("calls"))
def test_calls(case):
    try:
        calls = feather_llm.Toolset(case["tools"]).extract(case["reply"]).calls
    except feather_llm.ExtractError:
        assert "calls" not in case or case.get("may_refuse")
    else:
        assert same(case.get("calls"), [{"name": call.name, "arguments": call.value} for call in calls])
