"""The types that the Python peers are given."""

from typing import Literal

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
