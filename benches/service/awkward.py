"""Sends requests that are meant to be slow, each to a fresh service, and prints what they cost.

Usage: python awkward.py path/to/feather. It reads /proc, so it needs Linux.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

Json = dict[str, Any]
INTEGER: Json = {"type": "integer"}


def ref(name: object) -> Json:
    return {"$ref": f"#/$defs/{name}"}


def record(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


def deep_through_refs(keyword: str, links: int = 7, levels: int = 100) -> Json:
    """Each definition is within the depth limit, and the chain is not."""
    defs: Json = {str(links): INTEGER}
    for link in range(links):
        schema = ref(link + 1)
        for _ in range(levels):
            schema = {"type": "array" if keyword == "items" else "object", keyword: schema}
        defs[str(link)] = schema
    return {**ref(0), "$defs": defs}


def filter_tree(union: str, depth: int) -> Json:
    """A recursive union, and a reply with one fault at its leaf."""
    groups = [record(op={"const": op}, args={"type": "array", "items": ref("F")}) for op in ("and", "or", "not")]
    leaf = record(op={"const": "in"}, values={"type": "array", "items": INTEGER, "uniqueItems": True})
    value: Json = {"op": "in", "values": [1, 1]}
    for _ in range(depth):
        value = {"op": "not", "args": [value]}
    return {"schema": {**record(filter=ref("F")), "$defs": {"F": {union: [*groups, leaf]}}}, "text": json.dumps({"filter": value})}


def diamond(keyword: str, levels: int) -> Json:
    defs: Json = {str(level): {keyword: [ref(level + 1)] * 2} for level in range(levels)}
    return {**record(x=ref(0)), "$defs": {**defs, str(levels): INTEGER}}


def requests() -> Iterator[tuple[str, str, Json]]:
    yield "deep through refs", "parse", {"schema": deep_through_refs("additionalProperties"), "text": "{}"}
    yield "deep through refs, prompt", "prompt", {"schema": deep_through_refs("items", 20)}
    yield "fault in a recursive union", "parse", filter_tree("anyOf", 20)
    yield "union of itself", "parse", {"schema": {**record(x=ref("d")), "$defs": {"d": {"anyOf": [ref("d")] * 2000}}}, "text": '{"x": 1}'}
    yield "diamond, example prompt", "prompt", {"schema": diamond("allOf", 40), "style": "example"}
    backtracking = {"type": "string", "pattern": r"^(?=.*[a-z])(\w+\s?)*(?<!x)$"}
    yield "backtracking pattern", "parse", {"schema": {"type": "array", "items": backtracking}, "text": json.dumps(["a" * 30 + "!"] * 20_000)}
    demanding = {"allOf": [{"required": [f"k{i}" for i in range(3000)]}, {"minProperties": 0}]}
    yield "nine million faults", "parse", {"schema": {"type": "array", "items": demanding}, "text": json.dumps([{}] * 3000)}
    forms = {"properties": {f"f{i}": {} for i in range(2000)}, "oneOf": [{"properties": {"t": {"const": i}}} for i in range(1000)]}
    yield "fields shared by many forms", "parse", {"schema": {"type": "object", **forms}, "text": '{"t": 1}'}
    yield "long key over many repairs", "parse", {"text": '{"' + "k" * 900_000 + '":[' + "'a'," * 1000 + "1]}"}
    lists = {"type": "object", "additionalProperties": {"type": "array", "items": INTEGER}}
    yield "long key over many losses", "parse", {"schema": lists, "mode": "salvage", "text": '{"' + "k" * 100_000 + '":[' + "x," * 50_000 + "1]}"}
    wide = {"type": "object", "properties": {f"f{i}": {} for i in range(9000)}}
    rows = json.dumps([{}] * 200_000)
    yield "many fields, many rows", "parse", {"schema": {"type": "array", "items": wide}, "text": rows}
    nullable = record(**{f"f{i}": {"type": "null"} for i in range(3000)})
    yield "many nulls to fill in", "parse", {"schema": {"type": "array", "items": nullable}, "text": rows}
    yield "folded keys", "parse", {"schema": wide, "text": json.dumps({f"F_{i}": 1 for i in range(50_000)})}
    texts = {"type": "object", "properties": {f"f{i}": {"type": "null"} for i in range(4000)}}
    yield "many fields, exported", "schema", {"schema": texts, "provider": "gemini"}
    choice = {"type": "array", "items": {"enum": [f"v{i}" for i in range(12_000)]}}
    yield "long choice", "parse", {"schema": choice, "text": json.dumps(["V11999"] * 70_000)}
    yield "long choice, all wrong", "parse", {"schema": choice, "text": json.dumps(["w"] * 70_000)}
    many = json.dumps([1] * 300_000)
    parts = {"allOf": [{"items": {"minimum": -i}} for i in range(3000)]}
    yield "many parts over a long list", "validate", {"schema": parts, "text": many}
    alternatives = {"type": "array", "items": {"anyOf": [{"minimum": 2 + i} for i in range(4000)] + [{}]}}
    yield "many alternatives", "parse", {"schema": alternatives, "text": many}
    yield "many alternatives, strict", "parse", {"schema": alternatives, "text": many, "mode": "strict"}
    yield "many forms", "parse", {"schema": {"type": "array", "items": {"anyOf": [record(**{f"k{i}": {}}) for i in range(1500)]}}, "text": json.dumps([{"k1499": 1}] * 50_000)}
    twice = {"allOf": [{"items": {"$ref": "#"}}] * 2, "type": "array"}
    yield "recursion twice over", "parse", {"schema": twice, "text": "[" * 60 + "1" + "]" * 60}
    yield "recursive union, strict", "validate", filter_tree("oneOf", 40)
    noise = format(7**200_000, "b")[:500_000]
    yield "large pattern", "parse", {"schema": record(s={"type": "string", "pattern": "1[01]{900}2"}), "text": json.dumps({"s": noise})}
    yield "large patterns", "extract/fields", {"text": noise, "patterns": {str(i): f"1[01]{{{100 + i}}}2" for i in range(64)}}
    large = record(**{f"f{i}": {"type": "string", "pattern": rf"^\p{{L}}{{{20 + i}}}$"} for i in range(1500)})
    yield "many large patterns", "prompt", {"schema": large}
    yield "deep losses", "parse", {"schema": {"$ref": "#/$defs/n", "$defs": {"n": {"type": "object", "additionalProperties": ref("n"), "properties": {"l": {"type": "array", "items": INTEGER}}}}}, "mode": "salvage", "text": ('{"' + "k" * 300 + '":') * 120 + '{"l":[' + "x," * 400_000 + "1]}" + "}" * 120}
    for style in ("template", "example", "fields"):
        yield f"as deep as allowed, {style}", "prompt", {"schema": deep_through_refs("items", 2, 120), "style": style}
        described = {**record(**{f"f{i}": ref("d") for i in range(1500)}), "$defs": {"d": {**INTEGER, "description": "word " * 10_000}}}
        yield f"long description used often, {style}", "prompt", {"schema": described, "style": style}


def cost(binary: str, route: str, body: Json) -> str:
    with subprocess.Popen([binary, "serve", "--port", "0", "--timeout", "20"], stderr=subprocess.PIPE, text=True) as service:
        assert service.stderr
        try:
            connection = HTTPConnection("127.0.0.1", int(service.stderr.readline().rsplit(":", 1)[1]))
            connection.request("POST", f"/v1/{route}", json.dumps(body, separators=(",", ":")))
            response = connection.getresponse()
            reply = json.load(response)
            ticks = Path(f"/proc/{service.pid}/stat").read_text().split()[13:15]
            peak = Path(f"/proc/{service.pid}/status").read_text().split("VmHWM:")[1].split()[0]
        finally:
            service.kill()
    seconds = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    outcome = reply.get("kind") or reply.get("detail", "served")
    return f"{seconds:5.2f} s {int(peak) >> 10:4} MB  {response.status} {outcome[:60]}"


if __name__ == "__main__":
    for name, route, body in requests():
        print(f"{name:40}{cost(sys.argv[1], route, body)}", flush=True)
