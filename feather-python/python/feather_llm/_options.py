"""What a caller gives beside the type: options, a source, and an API's response."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

from . import _native

Locale: TypeAlias = Literal["en", "ja"]


class Source:
    """The document that a model was asked about. Make one to share its index among replies."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise TypeError(f"a source is a str, not {type(text).__name__}")
        self._text = text
        # A lone surrogate becomes one "?", so spans still fit the text.
        self._native = _native.Source(text.encode(errors="replace").decode())

    @property
    def text(self) -> str:
        """What a citation's spans point into."""
        return self._text

    def __reduce__(self) -> tuple[type[Source], tuple[str]]:
        return Source, (self._text,)

    def __repr__(self) -> str:
        return f"<Source of {len(self._text)} characters>"


class Options(TypedDict, total=False):
    """The keyword arguments of whatever reads a reply."""

    mode: Literal["strict", "repair", "salvage"]
    locale: Locale
    hit_token_limit: bool
    source: str | Source | None
    date_order: Literal["day_first", "month_first"] | None
    decimal_mark: Literal["point", "comma"] | None
    reasoning_marks: Sequence[tuple[str, str]]
    max_bytes: int
    max_depth: int


class PromptOptions(TypedDict, total=False):
    """The keyword arguments of `dump_prompt`. Each example is a source and its reply."""

    style: Literal["template", "example", "fields", "json_schema"]
    locale: Locale
    instruction: str
    examples: Sequence[tuple[str, str]]
    closing: str


DEFAULT = _native.Options()


def native(options: Options) -> _native.Options:
    if not options:
        return DEFAULT
    source = options.get("source")
    if source is None:
        return _native.Options(**options)
    prepared = source if isinstance(source, Source) else Source(source)
    return _native.Options(**{**options, "source": prepared._native})


class _SdkObject(Protocol):
    def model_dump(self) -> Any: ...


Response: TypeAlias = Mapping[str, Any] | _SdkObject


def response_json(response: Any) -> str:
    if hasattr(response, "model_dump"):
        response = response.model_dump(mode="json", exclude_none=True, warnings=False)
    if not isinstance(response, Mapping):
        raise TypeError(f"a reply is a str or an API's whole response, not {type(response).__name__}")
    return json.dumps(dict(response), ensure_ascii=False)
