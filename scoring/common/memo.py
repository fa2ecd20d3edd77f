"""Results kept on the object that they describe, so that both are freed together."""

import functools
import threading
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

Owner = TypeVar("Owner")
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_MOST_RESULTS = 512


class _Memory(dict[Any, Any]):
    """One function's results. A pickle leaves them out: they hold locks, and can be computed again."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Memory, ()


def memoised(
    compute: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Result]:
    """Keep results on the first argument. Visitors who ask at the same time share one computation."""

    @functools.wraps(compute)
    def remembering(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        memory = vars(owner).setdefault(f"_memo {compute.__qualname__}", _Memory())
        lock, box = memory.setdefault((args, *kwargs.items()), (threading.Lock(), []))
        with lock:
            if not box:
                box.append(compute(owner, *args, **kwargs))
                if len(memory) > _MOST_RESULTS:
                    memory.pop(list(memory)[0], None)  # noqa: RUF015 (an iterator breaks if a thread adds a key)
        return cast(Result, box[0])

    return remembering
