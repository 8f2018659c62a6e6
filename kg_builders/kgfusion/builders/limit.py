"""A limit that whoever runs kgfusion can change."""

import os
import re
from functools import cached_property

_AMOUNT = re.compile(r"([0-9][0-9_,]{0,24}) ?([KMG]iB)?")
_UNITS = {None: 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}


class Limit:
    """Its value is kept in the environment, so that the processes which a server starts have it too."""

    def __init__(self, name: str, default: int, unit: str, most: int = 2**62) -> None:
        self.name, self.default, self.unit, self.most = name, default, unit, most
        self.variable = f"KGFUSION_MAX_{name.upper()}"

    @cached_property
    def value(self) -> int:
        return self.read()

    def read(self) -> int:
        """Raises ValueError if the environment gives it a value that it cannot have."""
        text = os.environ.get(self.variable, "").strip()
        if not text:
            return self.default
        if not (amount := _AMOUNT.fullmatch(text)):
            raise ValueError(f"The limit {self.name} is a whole number, such as 1000 or 64MiB, not {text!r}.")
        value = int(re.sub("[_,]", "", amount[1])) * _UNITS[amount[2]]
        if not 1 <= value <= self.most:
            raise ValueError(f"The limit {self.name} must be from 1 to {self.most:,}.")
        return value

    def __str__(self) -> str:
        """For a refusal, which then tells what to change."""
        return f"{self.value:,} {self.unit} ({self.variable})"
