"""Python's types as JSON Schema and back, through pydantic."""

from __future__ import annotations

import functools
import inspect
import json
import operator
import sys
import types
import typing
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import pydantic
import typing_extensions
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import ErrorDetails, core_schema

from . import _native
from ._report import extract_error
from ._types import Convert

_COPIED = {"__doc__", "__module__", "__required_keys__", "__optional_keys__", "__pydantic_config__"}


class _Generator(GenerateJsonSchema):
    """Says what pydantic's own schemas leave open."""

    def decimal_schema(self, schema: core_schema.DecimalSchema) -> JsonSchemaValue:
        number = super().decimal_schema(schema)["anyOf"][0]
        return {"anyOf": [number, {"type": "string", "format": "decimal"}]}

    def datetime_schema(self, schema: core_schema.DatetimeSchema) -> JsonSchemaValue:
        # JSON Schema's `date-time` needs an offset, and Python's does not.
        aware, naive = ({"type": "string", "format": name} for name in ("date-time", "partial-date-time"))
        constraint = schema.get("tz_constraint")
        return {"anyOf": [aware, naive]} if constraint is None else naive if constraint == "naive" else aware

    def model_fields_schema(self, schema: core_schema.ModelFieldsSchema) -> JsonSchemaValue:
        return _with_aliases(super().model_fields_schema(schema), schema["fields"])

    def typed_dict_schema(self, schema: core_schema.TypedDictSchema) -> JsonSchemaValue:
        return _with_aliases(super().typed_dict_schema(schema), schema["fields"])

    def dataclass_args_schema(self, schema: core_schema.DataclassArgsSchema) -> JsonSchemaValue:
        fields = {field["name"]: field for field in schema["fields"]}
        return _with_aliases(super().dataclass_args_schema(schema), fields)


def _with_aliases(document: JsonSchemaValue, fields: Mapping[str, Mapping[str, Any]]) -> JsonSchemaValue:
    """Declares every key that pydantic may take for a field, so that none gets past its rules."""
    properties = document.get("properties", {})
    for name, field in fields.items():
        alias = field.get("validation_alias", name)
        paths = [[alias]] if isinstance(alias, str) else alias if isinstance(alias[0], list) else [alias]
        if any(len(path) > 1 for path in paths):
            raise _native.SchemaError(f"{name}: an AliasPath can't be asked for; use a nested model")
        keys = list(dict.fromkeys([*(path[0] for path in paths), name]))
        own = next((key for key in keys if key in properties), None)
        if own is not None and len(keys) > 1:
            properties[own]["x-aliases"] = [key for key in keys if key != own]
    return document


def describe(target: Any) -> tuple[JsonSchemaValue, Convert]:
    if isinstance(target, str):
        raise TypeError("the first argument is a type or a JSON Schema as a dict, and the reply comes second")
    try:
        adapter: pydantic.TypeAdapter[Any] = pydantic.TypeAdapter(_portable(target, {}))
        document = adapter.json_schema(schema_generator=_Generator)
    except (pydantic.PydanticUserError, NameError) as error:
        raise _native.SchemaError(str(error)) from error
    validate = adapter.validator.validate_json

    def convert(answer: _native.Answer, options: _native.Options, *under: str) -> Any:
        try:
            return validate(answer.json())
        except pydantic.ValidationError as error:
            value = answer.value()
            issues = [_issue(detail, value, [*under]) for detail in error.errors()]
            raise extract_error(_native.refusal_of(issues, options)) from error

    return document, convert


def _issue(detail: ErrorDetails, value: Any, path: list[int | str]) -> tuple[list[int | str], str, str | None]:
    """pydantic's location also names union members and validators, which are no part of a path."""
    for step in detail["loc"]:
        if isinstance(value, dict) and step in value or isinstance(value, list) and step in range(len(value)):
            path.append(step)
            value = typing.cast(Any, value)[step]
    is_missing = detail["type"] == "missing"
    message = detail["msg"].removeprefix("Value error, ").removeprefix("Assertion failed, ")
    received = None if is_missing or isinstance(value, dict | list) else json.dumps(value)
    return [*path, *detail["loc"][-1:]] if is_missing else path, message, received


def _portable(hint: Any, copies: dict[Any, Any]) -> Any:
    """Before Python 3.12, pydantic takes only the `TypedDict` of typing_extensions."""
    if sys.version_info < (3, 12) and typing.is_typeddict(hint):
        if hint not in copies:
            copy = copies[hint] = typing.cast(Any, typing_extensions.TypedDict)(hint.__name__, {}, total=hint.__total__)
            for name in _COPIED & vars(hint).keys():
                setattr(copy, name, getattr(hint, name))
            fields = typing.get_type_hints(hint, localns={hint.__name__: hint}, include_extras=True)
            copy.__annotations__ = {name: _portable(field, copies) for name, field in fields.items()}
        return copies[hint]
    arguments = getattr(hint, "__args__", ())
    inner = tuple(_portable(argument, copies) for argument in arguments) if typing.get_origin(hint) else arguments
    if inner == arguments:
        return hint
    if isinstance(hint, types.UnionType):
        return functools.reduce(operator.or_, inner)
    return hint.copy_with(inner) if hasattr(hint, "copy_with") else hint.__origin__[inner]


def describe_function(function: Callable[..., object]) -> tuple[JsonSchemaValue, Convert]:
    """An answer becomes the function's keyword arguments."""
    try:
        hints = typing.get_type_hints(function, include_extras=True)
    except NameError as error:
        raise _native.SchemaError(f"{function.__name__}: {error}") from error
    fields: dict[str, Any] = {}
    names: dict[str, str] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY) or name not in hints:
            raise _native.SchemaError(f"{function.__name__}: {name} must be a keyword argument with a type")
        # Under an alias, since a model has names of its own, such as `json` and `copy`.
        field = f"field_{len(fields)}"
        hint: Any = Annotated[_portable(hints[name], {}), pydantic.Field(alias=name)]
        names[field], fields[field] = name, (hint, ... if parameter.default is parameter.empty else parameter.default)
    document, convert = describe(typing.cast(Any, pydantic.create_model)(function.__name__, **fields))
    return document, lambda *given: {names[field]: value for field, value in convert(*given)}
