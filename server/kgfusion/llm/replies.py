"""Reads a model's reply as the shape that was asked for."""

import re
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from kgfusion.errors import LlmReplyError

Shape = TypeVar("Shape", bound=BaseModel)

_THOUGHTS = re.compile(r"\s*<think>.*?</think>", re.DOTALL)


def parse(reply: str, shape: type[Shape]) -> Shape:
    """Allows for the reasoning, the code fence and the polite sentence that models put around JSON."""
    if thoughts := _THOUGHTS.match(reply):
        reply = reply[thoughts.end() :]
    try:
        return shape.model_validate_json(reply[reply.find("{") : reply.rfind("}") + 1])
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        cause = f"{place}: {fault['msg']}" if place else fault["msg"]
        raise LlmReplyError(f"the LLM's reply is not the JSON asked for ({cause})") from error
