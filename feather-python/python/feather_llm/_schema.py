"""Prompts and extraction for one type."""

from __future__ import annotations

import functools
import json
import typing
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, overload

from . import _native
from ._options import Options, PromptOptions, Response, native, response_json
from ._report import REFUSALS, Extracted, extract_error, extracted
from ._stream import ReplyStream
from ._types import as_json, describe, schema_text

if TYPE_CHECKING:
    from typing_extensions import Unpack

T = TypeVar("T")


class Schema(Generic[T]):
    """A type or a JSON Schema, compiled once. The module's functions keep the last 128 for you."""

    @overload
    def __init__(self, target: type[T]) -> None: ...
    @overload
    def __init__(self: Schema[Any], target: object) -> None: ...
    def __init__(self, target: object) -> None:
        document, self._convert = describe(target)
        self._target, self._native = target, _native.Schema(schema_text(document))

    @staticmethod
    def from_json_schema(document: Mapping[str, Any]) -> Schema[Any]:
        """The same as `Schema(document)`."""
        return Schema(document)

    def dump_prompt(self, **options: Unpack[PromptOptions]) -> str:
        """The text that tells a model what to answer. Put it after the source document."""
        return self._native.dump_prompt(**options)

    def to_json_schema(self) -> dict[str, Any]:
        """The JSON Schema that replies are read against."""
        return self._native.to_json_schema()

    def to_json_schema_for(
        self, provider: Literal["openai", "anthropic", "gemini", "llama_cpp", "ollama"]
    ) -> dict[str, Any]:
        """The form that a provider's structured output accepts. `extract` still checks every rule."""
        return self._native.to_json_schema_for(provider)

    def extract(self, reply: str | Response, **options: Unpack[Options]) -> T:
        """Finds the answer in a reply or an API's response, repairs it and validates it."""
        value: T = self._read(reply, options, False)[0]
        return value

    def extract_with(self, reply: str | Response, **options: Unpack[Options]) -> Extracted[T]:
        """Like `extract`, with the repairs and citations."""
        return extracted(*self._read(reply, options, True))

    def stream(self, **options: Unpack[Options]) -> ReplyStream[T]:
        """Reads a reply while it arrives."""
        given, is_list = native(options), typing.get_origin(self._target) is list
        element = _compiled(typing.get_args(self._target)[0])._convert if is_list else as_json
        return ReplyStream(self._native.stream(given), given, self._convert, element)

    def _read(self, reply: str | Response, options: Options, reports: bool) -> tuple[Any, _native.Answer]:
        given = native(options)
        try:
            if isinstance(reply, str):
                answer = self._native.extract(reply, given, reports)
            else:
                answer = self._native.extract_response(response_json(reply), given)
        except REFUSALS as error:
            raise extract_error(error) from None
        return self._convert(answer, given), answer

    def __reduce__(self) -> tuple[type[Schema[T]], tuple[object]]:
        return type(self), (self._target,)

    def __repr__(self) -> str:
        return f"Schema({self._target.__name__ if isinstance(self._target, type) else repr(self._target)})"


@functools.lru_cache(maxsize=128)
def _cached(target: object, json_text: str | None = None) -> Schema[Any]:
    return Schema(target if json_text is None else json.loads(json_text))


def _compiled(target: Any) -> Schema[Any]:
    if isinstance(target, type):
        return _cached(target)
    if isinstance(target, Schema):
        return target
    if isinstance(target, dict):
        # By its text, since a dict may have changed since the last call.
        return _cached(None, schema_text(target))
    try:
        hash(target)
    except TypeError:
        return Schema(target)
    return _cached(target)


def dump_prompt(target: object, **options: Unpack[PromptOptions]) -> str:
    """The text that tells a model what to answer. Put it after the source document."""
    return _compiled(target).dump_prompt(**options)


@overload
def extract(target: type[T], reply: str | Response, **options: Unpack[Options]) -> T: ...
@overload
def extract(target: object, reply: str | Response, **options: Unpack[Options]) -> Any: ...
def extract(target: object, reply: str | Response, **options: Unpack[Options]) -> Any:
    """Reads a reply into `target`: any type that pydantic takes, or a JSON Schema.

    The reply is the model's text, or an API's whole response, which also says if it was cut off.
    Raises `ExtractError` when there is no answer, or it is ambiguous, cut off or invalid.
    """
    return _compiled(target)._read(reply, options, False)[0]


@overload
def extract_with(target: type[T], reply: str | Response, **options: Unpack[Options]) -> Extracted[T]: ...
@overload
def extract_with(target: object, reply: str | Response, **options: Unpack[Options]) -> Extracted[Any]: ...
def extract_with(target: object, reply: str | Response, **options: Unpack[Options]) -> Extracted[Any]:
    """Like `extract`, with the repairs and citations."""
    return _compiled(target).extract_with(reply, **options)


@overload
def stream(target: type[T], **options: Unpack[Options]) -> ReplyStream[T]: ...
@overload
def stream(target: object, **options: Unpack[Options]) -> ReplyStream[Any]: ...
def stream(target: object, **options: Unpack[Options]) -> ReplyStream[Any]:
    """Reads a reply into `target` while it arrives."""
    return _compiled(target).stream(**options)


def repair(text: str, **options: Unpack[Options]) -> Extracted[str]:
    """Finds the JSON in a reply. The `value` is valid JSON text, with every digit kept."""
    try:
        answer = _native.repair(text, native(options))
    except REFUSALS as error:
        raise extract_error(error) from None
    return extracted(answer.value(), answer)
