"""Runs of the `whetstone` command, for a task and scorers that are Python functions."""

import inspect
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ._errors import WhetstoneError, invalid

Path = str | os.PathLike[str]
Code = Path | Callable[..., object]


def evaluate(
    prompt: Path, data: Path, *, task: Code | None = None, scorer: Code | Sequence[Code] = (), **flags: object
) -> dict[str, Any]:
    """Returns what `whetstone eval --json` prints. Each further keyword is a flag, with `_` for `-`."""
    return _run("eval", [prompt], {"data": data, "task": task, "scorer": scorer, **flags})


def improve(
    prompts: Path | Sequence[Path],
    data: Path,
    *,
    task: Code | None = None,
    scorer: Code | Sequence[Code] = (),
    **flags: object,
) -> dict[str, Any]:
    """Returns what `whetstone improve --json` prints. Several prompts are the parts of one task."""
    listed = [prompts] if isinstance(prompts, str | os.PathLike) else list(prompts)
    return _run("improve", listed, {"data": data, "task": task, "scorer": scorer, **flags})


def _run(command: str, prompts: Sequence[Path], flags: dict[str, object]) -> dict[str, Any]:
    if os.environ.get("WHETSTONE_IN_TASK"):
        hint = 'Put the call under `if __name__ == "__main__":`, since the run loads the file again.'
        raise WhetstoneError("INVALID_ARGUMENT", "A run was started from within a task.", hint=hint)
    program = shutil.which(os.environ.get("WHETSTONE_COMMAND", "whetstone"))
    if not program:
        hint = "Install it and put it on PATH, or give its path in WHETSTONE_COMMAND."
        raise WhetstoneError("RUNTIME_MISSING", "The whetstone command was not found.", hint=hint)
    words = [word for name, value in flags.items() for word in _words(name, value)]
    done = subprocess.run(
        [program, command, "--json", *words, "--", *(os.fspath(each) for each in prompts)],
        stdout=subprocess.PIPE,
        env={"WHETSTONE_PYTHON": sys.executable, **os.environ},
        check=False,
    )
    if not done.stdout:
        code = "INVALID_ARGUMENT" if done.returncode == 2 else "TASK_FAILED"
        raise WhetstoneError(code, f"whetstone ended with exit code {done.returncode}. Its stderr has the cause.")
    result: dict[str, Any] = json.loads(done.stdout)
    if "error" in result:
        raise WhetstoneError(result["error"]["code"], result["error"]["message"])
    return result


def _words(name: str, value: object) -> Iterator[str]:
    flag = f"--{name.replace('_', '-')}"
    if isinstance(value, list | tuple):
        for each in value:
            yield from _words(name, each)
    elif value is True:
        yield flag
    elif callable(value):
        yield f"{flag}={_place_of(name, value)}"
    elif value is not None and value is not False:
        yield f"{flag}={value}"


def _place_of(name: str, function: Callable[..., object]) -> str:
    """The run is another process, which finds a function by its file and its name."""
    own = inspect.unwrap(function)
    file = inspect.getsourcefile(own) if inspect.isfunction(own) else None
    if file and os.path.isfile(file) and own.__qualname__.isidentifier():
        return f"{os.path.abspath(file)}:{own.__qualname__}"
    raise invalid(name, "The function must be defined at the top level of a file.")
