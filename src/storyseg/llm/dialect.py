"""The parameters that a server takes, learnt from those that it refuses."""

import re
from typing import Any, NamedTuple

_FORMAT = re.compile(
    r"response_format|json[ _]?(schema|object|mode)|schema|grammar|\bstrict\b", re.IGNORECASE
)
_LIMIT = re.compile(r"max_?(completion_|output_?)?tokens", re.IGNORECASE)
_NO_SYSTEM = re.compile(r"system (role|message|prompt)|'system'|developer instruction", re.IGNORECASE)


class Dialect(NamedTuple):
    """Each tuple is a list of choices, of which the first is in use."""

    # Ollama ignores the newer name, and OpenAI's reasoning models refuse the older.
    limits: tuple[str, ...] = ("max_tokens", "max_completion_tokens")
    formats: tuple[str, ...] = ("strict", "json_schema", "json_object")
    temperature: bool = True
    system: bool = True

    def parameters(
        self,
        system: str,
        user: str,
        name: str,
        schema: dict[str, Any],
        *,
        max_tokens: int | None,
        temperature: float,
    ) -> dict[str, Any]:
        """Return the arguments of a chat completion, but for the model."""
        turns = [("system", system), ("user", user)] if self.system else [("user", f"{system}\n\n{user}")]
        parameters: dict[str, Any] = {"messages": [{"role": role, "content": text} for role, text in turns]}
        if self.formats == ("json_object",):
            parameters["response_format"] = {"type": "json_object"}
        elif self.formats:
            described = {"name": name, "schema": schema, "strict": self.formats[0] == "strict"}
            parameters["response_format"] = {"type": "json_schema", "json_schema": described}
        if self.limits and max_tokens:
            parameters[self.limits[0]] = max_tokens
        if self.temperature:
            parameters["temperature"] = temperature
        return parameters

    def without(self, complaint: str) -> "Dialect | None":
        """Return a dialect that lacks what a server's error message names, or None if there is no such."""
        if self.limits and _LIMIT.search(complaint):
            return self._replace(limits=self.limits[1:])
        if self.temperature and "temperature" in complaint:
            return self._replace(temperature=False)
        if self.system and _NO_SYSTEM.search(complaint):
            return self._replace(system=False)
        if self.formats and _FORMAT.search(complaint):
            return self._replace(formats=self.formats[1:])
        return None
