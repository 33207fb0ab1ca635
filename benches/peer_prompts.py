"""Prints, as JSON, what LangChain and BAML themselves put in a prompt for the evaluation's types.

Needs: pip install langchain-core baml-py
"""

import json
from typing import Literal

from baml_py import BamlRuntime
from langchain_core.output_parsers import PydanticOutputParser
from pydantic import BaseModel, Field


class Order(BaseModel):
    name: str = Field(description="The company that orders.")
    quantity: int = Field(gt=0)


class Person(BaseModel):
    name: str
    age: int | None = Field(None, ge=0, le=150)
    email: str | None = None


class Item(BaseModel):
    name: str
    quantity: int = Field(gt=0)
    unit_price: float = Field(ge=0)


class Invoice(BaseModel):
    vendor: str
    number: str
    currency: Literal["USD", "EUR", "JPY"]
    total: float = Field(ge=0)
    paid: bool
    items: list[Item] = Field(min_length=1)


BAML_TYPES: str = """
class Order {
  name string @description("The company that orders.")
  quantity int
}
class Person {
  name string
  age int?
  email string?
}
class Item {
  name string
  quantity int
  unit_price float
}
class Invoice {
  vendor string
  number string
  currency "USD" | "EUR" | "JPY"
  total float
  paid bool
  items Item[]
}
client<llm> Unused {
  provider openai-generic
  options {
    base_url "http://127.0.0.1:1"
    model "none"
  }
}
"""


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
