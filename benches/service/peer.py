"""The peer of the load test: the least that FastAPI, json_repair and jsonschema need."""

import json
from functools import lru_cache
from typing import Any

import json_repair
from fastapi import FastAPI
from jsonschema import Draft202012Validator
from pydantic import BaseModel, Field

app = FastAPI()


class ParseRequest(BaseModel):
    text: str
    json_schema: dict[str, Any] = Field(alias="schema")


@lru_cache(maxsize=128)
def validator(schema: str) -> Draft202012Validator:
    """Cached, as Feather's compiled schemas are."""
    return Draft202012Validator(json.loads(schema))


# `async` spares each request a trip through the thread pool, so it is the faster form.
@app.post("/v1/parse")
async def parse(request: ParseRequest) -> dict[str, Any]:
    data = json_repair.loads(request.text)
    error = next(validator(json.dumps(request.json_schema)).iter_errors(data), None)
    if error is not None:
        return {"success": False, "error": error.message}
    return {"success": True, "data": data}
