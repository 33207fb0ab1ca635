"""What an answer is read into. pydantic is imported only when a type needs it."""

from __future__ import annotations

import importlib
import json
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from . import _native


class Convert(Protocol):
    """Makes a Python value of an answer. The paths of its issues start with the keys `under`."""

    def __call__(self, answer: _native.Answer, options: _native.Options, /, *under: str) -> Any: ...


class InSource:
    """Marks a field whose value must stand in the source: `Annotated[float, InSource]`."""

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: object, handler: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
        return {**handler(schema), "x-in-source": True}


def as_json(answer: _native.Answer, _: _native.Options, *under: str) -> Any:
    return answer.value()


def schema_text(document: object) -> str:
    try:
        return json.dumps(document, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise _native.SchemaError(f"the schema is not JSON: {error}") from None


def require_pydantic() -> None:
    try:
        importlib.import_module("pydantic")
    except ImportError as error:
        raise ImportError("reading into a Python type needs pydantic: pip install pydantic") from error


def describe(target: Any) -> tuple[object, Convert]:
    """The JSON Schema of a type, and what makes that type of an answer."""
    if isinstance(target, Mapping):
        return dict(target), as_json
    require_pydantic()
    from . import _pydantic

    return _pydantic.describe(target)
