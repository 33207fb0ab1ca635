"""Prints, as JSON, what LangChain and BAML themselves put in a prompt for the evaluation's types.

Needs: pip install langchain-core baml-py
"""

import json

from baml_py import BamlRuntime
from langchain_core.output_parsers import PydanticOutputParser
from peer_types import BAML_TYPES, Invoice, Order, Person
from pydantic import BaseModel


def baml_prompt(target: str) -> str:
    """Builds the request for a function that returns `target`. Nothing is sent."""
    function = f'function Ask() -> {target} {{\n  client Unused\n  prompt #"{{{{ ctx.output_format }}}}"#\n}}'
    runtime = BamlRuntime.from_files(".", {"types.baml": BAML_TYPES + function}, {})
    request = runtime.build_request_sync("Ask", {}, runtime.create_context_manager(), None, None, {}, False)
    content = request.body.json()["messages"][0]["content"]
    return content if isinstance(content, str) else content[0]["text"]


def main() -> None:
    models: list[type[BaseModel]] = [Order, Person, Invoice]
    langchain = {model.__name__: PydanticOutputParser(pydantic_object=model).get_format_instructions() for model in models}
    print(json.dumps({"langchain": langchain, "baml": {name: baml_prompt(name) for name in langchain}}, indent=2))


if __name__ == "__main__":
    main()
