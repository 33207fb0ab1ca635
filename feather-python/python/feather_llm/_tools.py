"""Tools' definitions, and a model's calls of them."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._options import Locale, Options, Response, native, response_json
from ._report import REFUSALS, Repair, extract_error
from ._stream import ReplyStream
from ._types import Convert, as_json, require_pydantic, schema_text

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Call:
    """A valid call. Its `value` is an instance of a model, and else a dict of keyword arguments."""

    id: str | None
    name: str
    value: Any


@dataclass(frozen=True)
class Calls:
    """All that a reply calls, with the prose beside the calls."""

    calls: list[Call]
    text: str
    repairs: list[Repair]


class Toolset:
    """The tools that a model may call: models, typed functions, or definitions in any API's form.

    A tool has the name and the docstring of its class or function. Nothing is called for you.
    """

    def __init__(self, tools: Iterable[Callable[..., object] | Mapping[str, Any]]) -> None:
        self._converts: dict[str, Convert] = {}
        definitions = [dict(tool) if isinstance(tool, Mapping) else self._define(tool) for tool in tools]
        self._native = _native.Toolset(schema_text(definitions))

    @staticmethod
    def from_definitions(definitions: Iterable[Mapping[str, Any]]) -> Toolset:
        """The same as `Toolset(definitions)`."""
        return Toolset(definitions)

    def _define(self, tool: Callable[..., object]) -> dict[str, Any]:
        if not callable(tool) or not hasattr(tool, "__name__"):
            raise TypeError(f"a tool is a model, a function or a definition, not {type(tool).__name__}")
        require_pydantic()
        from ._pydantic import describe, describe_function

        schema, self._converts[tool.__name__] = describe(tool) if isinstance(tool, type) else describe_function(tool)
        description = schema.pop("description", "") if isinstance(tool, type) else inspect.getdoc(tool)
        return {"name": tool.__name__, "description": description or "", "parameters": schema}

    def definitions(
        self, api: Literal["openai_chat", "openai_responses", "anthropic", "gemini", "ollama", "mcp"]
    ) -> list[Any]:
        """The value of a request's `tools`."""
        return self._native.definitions(api)

    def dump_prompt(self, *, locale: Locale = "en") -> str:
        """Tells a model with no tool support what it can call. Read its reply with `extract`."""
        return self._native.dump_prompt(locale)

    def read_call(self, name: str, arguments: str | Mapping[str, Any], **options: Unpack[Options]) -> Any:
        """The value of one call as an API gives it. The arguments may be broken or empty."""
        given, text = native(options), arguments if isinstance(arguments, str) else json.dumps(dict(arguments))
        try:
            answer = self._native.read_call(name, text, given)
        except REFUSALS as error:
            raise extract_error(error) from None
        return self._converts.get(name, as_json)(answer, given)

    def stream_call(self, name: str, **options: Unpack[Options]) -> ReplyStream[Any]:
        """Reads one call's arguments as they arrive."""
        given = native(options)
        try:
            return ReplyStream(self._native.stream_call(name, given), given, self._converts.get(name, as_json), as_json)
        except REFUSALS as error:
            raise extract_error(error) from None

    def extract(self, reply: str | Response, **options: Unpack[Options]) -> Calls:
        """All the calls in a model's raw text or an API's response. If one is refused, all are."""
        given = native(options)
        try:
            if isinstance(reply, str):
                calls, text, repairs = self._native.extract(reply, given)
            else:
                calls, text, repairs = self._native.read_reply(response_json(reply), given)
        except REFUSALS as error:
            raise extract_error(error) from None
        values = [Call(id_, name, self._converts.get(name, as_json)(answer, given, name)) for id_, name, answer in calls]
        return Calls(values, text, [Repair(**fields) for fields in repairs])

    read_reply = extract

    def __repr__(self) -> str:
        return repr(self._native)
