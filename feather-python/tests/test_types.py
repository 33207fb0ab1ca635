import dataclasses
import enum
import pickle
import subprocess
import sys
import threading
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Annotated, Any, Literal, TypedDict

import feather_llm
import pytest
from feather_llm import (
    ExtractError,
    InSource,
    Schema,
    SchemaError,
    Source,
    Toolset,
    extract,
)
from pydantic import (
    AliasChoices,
    AliasPath,
    BaseModel,
    ConfigDict,
    Field,
    field_validator,
)


class Order(BaseModel):
    """Orders a part."""

    name: str = Field(description="The formal name.")
    quantity: int = Field(gt=0)

    @field_validator("name")
    @classmethod
    def is_known(cls, name):
        if name == "Nobody":
            raise ValueError("is no customer")
        return name


@dataclasses.dataclass
class Point:
    x: float
    label: str = "origin"


class Tree(TypedDict):
    size: int
    children: list["Tree"]


def refusal(*arguments, **options):
    with pytest.raises(ExtractError) as caught:
        extract(*arguments, **options)
    return caught.value


def test_each_kind_of_target_gives_its_own_type():
    assert extract(Order, "Sure!\n```json\n{name: 'Acme', quantity: '1,200',}\n```") == Order(name="Acme", quantity=1200)
    assert extract(list[Point], "[{X: '1.5'}]") == [Point(1.5)]
    assert extract(list[Tree] | None, "[{size: '1', children: [{size: 2, children: []}]}]")[0]["children"][0]["size"] == 2
    assert extract(Literal["spam", "ham"], "Verdict: **Spam**") == "spam"
    assert extract({"type": "integer"}, "Answer: 42") == 42
    assert "The formal name." in feather_llm.dump_prompt(Order)
    assert Schema(Order).to_json_schema_for("openai")["additionalProperties"] is False


def test_strict_models_get_dates_and_enums():
    class Size(enum.Enum):
        SMALL = "small"

    class Visit(BaseModel):
        model_config = ConfigDict(strict=True)
        day: date
        size: Size
        times: list[datetime]

    visit = extract(Visit, "{day: '3 May 2026', size: Small, times: ['2026-05-03 09:30', '2026-05-03T09:30:00+09:00']}")
    assert (visit.day, visit.size) == (date(2026, 5, 3), Size.SMALL)
    assert [time.tzinfo for time in visit.times] == [None, timezone(timedelta(hours=9))]


@pytest.mark.parametrize("number", [2**63, -(2**63) - 1, 2**64, 10**20, 10**40 + 1, -(7**300)])
def test_integers_keep_every_digit(number):
    for target in (list[int], list[Any], list[int | str], {}, {"type": "array", "items": {"type": "number"}}):
        for mode in ("strict", "repair"):
            [got] = extract(target, f"[{number}]", mode=mode)
            assert got == number and isinstance(got, int)
    assert extract(list[int], f'["{number:,}"]') == [number]
    assert refusal(list[Annotated[int, Field(lt=number)]], f"[{number}]").kind == "invalid"


def test_a_long_integer_never_rounds_into_a_rule():
    assert extract(int, str(7**900)) == 7**900
    assert refusal(float, str(7**900)).kind == "invalid"
    assert refusal({"type": "integer", "maximum": 10**50}, str(10**50 + 1)).kind == "invalid"


def test_decimals_keep_every_digit():
    got = extract(list[Decimal | None], '[1.10, 0.1234567890123456789012345678901, "$1,234.50", null]')
    assert list(map(str, got)) == ["1.10", "0.1234567890123456789012345678901", "1234.50", "None"]
    assert refusal(list[Annotated[Decimal, Field(gt=0)]], "[-1]").issues[0].path == "[0]"


def test_a_validators_failure_is_an_issue():
    error = refusal(dict[str, list[Order | Point]], '{"a": [{"name": "Nobody", "quantity": 1}]}')
    assert (error.kind, str(error.issues[0])) == ("invalid", 'a[0].name: is no customer (got "Nobody")')
    assert "- a[0].name: is no customer" in error.retry_prompt


def test_errors_and_schemas_pickle():
    error = refusal(Order, '{"name": "Acme", "quantity": 0}', locale="ja")
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), vars(copy)) == (str(error), vars(error)) and "原文" in copy.retry_prompt
    assert repr(refusal(Order, '{"name": "Acme", "quantity": 15')).endswith("kind='truncated')")
    assert repr(pickle.loads(pickle.dumps(Schema(Order)))) == "Schema(Order)"
    assert isinstance(pickle.loads(pickle.dumps(SchemaError("bad"))), SchemaError)


def test_spans_count_characters():
    class Bill(BaseModel):
        total: Annotated[Decimal | None, InSource]

    text, reply = "請求書🧾\ud800" * 100 + " 合計 1,234.50円", "結果：\n{total: 1234.5}"
    found = feather_llm.extract_with(Bill, reply, source=Source(text))
    assert [text[start:end] for start, end in found.citations[0].spans] == ["1,234.50"]
    assert reply[slice(*found.span)] == "{total: 1234.5}" and found.repairs[0].kind == "unquoted_key"
    assert refusal(Bill, "{total: 1}", source=text).issues[0].code == "not_in_source"
    assert refusal(Bill, reply).kind == "no_source"


def test_no_alias_gets_past_a_rule():
    class Bill(BaseModel):
        model_config = ConfigDict(populate_by_name=True)
        total: Annotated[int, InSource] = Field(0, validation_alias=AliasChoices("Amount", "sum"))

    class Nested(BaseModel):
        first: int = Field(0, validation_alias=AliasPath("all", 0))

    for key in ("Amount", "sum", "total"):
        assert extract(Bill, f'{{"{key}": 5}}', source="5").total == 5
        assert refusal(Bill, f'{{"{key}": 9}}', source="5").issues[0].code == "not_in_source"
    with pytest.raises(SchemaError, match="AliasPath"):
        Schema(Nested)


def test_options_and_responses():
    assert extract(list[int], "[1, 2, 3", mode="salvage") == [1, 2]
    assert extract(list[date], '["03/04/2026"]', date_order="day_first") == [date(2026, 4, 3)]
    assert extract(int, "<p>7</p>8", reasoning_marks=[("<p>", "</p>")]) == 8
    assert refusal(int, {"choices": [{"message": {"content": "15"}, "finish_reason": "length"}]}).kind == "truncated"
    assert refusal(int, {"content": [], "stop_reason": "refusal"}).cause == "declined"
    assert feather_llm.repair("{a: 1.10,}").value == '{"a":1.10}'
    with pytest.raises(ValueError, match="expected one of `strict`"):
        extract(int, "1", mode="lax")


def test_bad_input_raises():
    assert refusal(list[str], '["\ud800"]').kind == "syntax"
    assert refusal({}, "[" * 100_000, max_depth=256).kind == "limit"
    assert refusal(list[int], f"[{'9' * 100_000}]").issues[0].code == "out_of_range"
    with pytest.raises(TypeError, match="not NoneType"):
        extract(Order, None)
    with pytest.raises(ValueError, match="at most 256"):
        extract({}, "[]", max_depth=10**6)
    endless = {}
    endless["items"] = endless
    for schema in ({"type": "nothing"}, {"title": "\ud800"}, endless, threading.Lock().__class__):
        with pytest.raises(SchemaError):
            extract(schema, "1")


def test_a_changed_schema_is_not_served_from_the_cache():
    schema = {"type": "integer"}
    assert extract(schema, "5") == 5
    schema["maximum"] = 4
    assert refusal(schema, "5").kind == "invalid"


def test_a_long_reply_lets_other_threads_run():
    schema, reply, ran, start = Schema({}), "[" + "[1]," * 500_000 + "?", [], threading.Event()
    other = threading.Thread(target=lambda: start.wait() and ran.append(True))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        other.start()
        start.set()
        refusal(schema, reply)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_a_json_schema_needs_no_pydantic():
    code = "import sys; sys.modules['pydantic'] = None; import feather_llm as f; print(f.extract({}, '[1,]')); f.Schema(int)"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert ran.stdout == "[1]\n" and "pip install pydantic" in ran.stderr


def test_stream():
    stream = feather_llm.stream(list[Order])
    stream.push('[{"name": "A", "quantity": 1}, {"name": "Bo')
    assert stream.preview()[1] == {"name": "Bo"}
    assert (stream.next_element(), stream.next_element()) == (Order(name="A", quantity=1), None)
    stream.push('b", "quantity": 2}]')
    assert stream.finish()[1].name == "Bob" and repr(stream) == "<ReplyStream, finished>"

    broken = feather_llm.stream(list[str])
    broken.push('["a')
    with pytest.raises(ExtractError):
        broken.push("\ud800")
    broken.push('"]')
    with pytest.raises(ExtractError):
        broken.finish()


def test_tools_from_models_and_functions():
    def book(room: str, day: date, copy: Annotated[int, Field(le=8)] = 1):
        """Books a room."""

    tools = Toolset([Order, book])
    assert [tool["description"] for tool in tools.definitions("anthropic")] == ["Orders a part.", "Books a room."]
    assert tools.read_call("book", {"room": "A", "day": "3 May 2026"}) == {"room": "A", "day": date(2026, 5, 3), "copy": 1}
    assert tools.extract("[Order(name='Acme', quantity=2)]").calls[0].value == Order(name="Acme", quantity=2)
    with pytest.raises(ExtractError, match="Order.name: is no customer"):
        tools.extract("[Order(name='Nobody', quantity=2)]")
    stream = tools.stream_call("book")
    stream.push('{"copy": 9, ')
    assert stream.issues()[0].path == "copy" and repr(tools) == 'Toolset(["Order", "book"])'
