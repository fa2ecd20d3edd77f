"""The values of `--param KEY=VALUE`."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter, ValidationError

from pagelens.scoring.core.notes import InputError, examples, quoted

_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null"}


def param_texts(params: Sequence[str]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for param in params:
        key, equals, text = param.partition("=")
        if not (equals and key.strip()):
            raise InputError(f"--param takes KEY=VALUE, such as threshold=0.5, and not {quoted(param)}.")
        if texts.setdefault(key.strip(), text) != text:
            raise InputError(f"--param gives {quoted(key)} two values. A run has one setup, so make two.")
    return texts


def typed_params(params: Sequence[str], model: str, types: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters of a model that takes those in `types`."""
    values: dict[str, Any] = {}
    for key, text in param_texts(params).items():
        if key not in types:
            known = examples(types, 20) or "none"
            raise InputError(f"{quoted(model)} has no parameter {quoted(key)}. It takes {known}.")
        try:
            values[key] = TypeAdapter(types[key]).validate_python(text)
        except ValidationError as error:
            raise InputError(f"--param {key}={text}: {error.errors()[0]['msg']}.") from error
    return values


def json_params(params: Sequence[str]) -> dict[str, Any]:
    """The keyword arguments of the user's function. A value is read as JSON, or else stays text.

    >>> json_params(["limit=0.5", "strict=True", "mode=fast", "zip=007"])
    {'limit': 0.5, 'strict': True, 'mode': 'fast', 'zip': '007'}
    """
    return {key: _json_or_text(text) for key, text in param_texts(params).items()}


def _json_or_text(text: str) -> Any:
    try:
        value = json.loads(_PYTHON_WORDS.get(text, text))
        json.dumps(value, allow_nan=False)  # the run's record could not hold NaN or infinity
    except ValueError:
        return text
    return value
