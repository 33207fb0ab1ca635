"""Turns a language model's reply into a validated, typed value, or says what to fix.

>>> import feather_llm
>>> feather_llm.extract({"type": "array", "items": {"type": "integer"}}, "Sure: [1, '1,200',]")
[1, 1200]
"""

from ._native import SchemaError
from ._options import Options, PromptOptions, Source
from ._report import Citation, Extracted, ExtractError, Issue, Repair
from ._schema import Schema, dump_prompt, extract, extract_with, repair, stream
from ._stream import ReplyStream
from ._tools import Call, Calls, Toolset
from ._types import InSource

__all__ = [
    "Call",
    "Calls",
    "Citation",
    "ExtractError",
    "Extracted",
    "InSource",
    "Issue",
    "Options",
    "PromptOptions",
    "Repair",
    "ReplyStream",
    "Schema",
    "SchemaError",
    "Source",
    "Toolset",
    "dump_prompt",
    "extract",
    "extract_with",
    "repair",
    "stream",
]
