"""Results kept on the object that they describe, so that both are freed together."""

import functools
import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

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


def latest(owner: object, key: Hashable, basis: object, compute: Callable[[], Result]) -> Result:
    """Keep one result for a key on the owner, until it is asked for with another `basis`."""
    memory = vars(owner).setdefault("_latest", _Memory())
    if (kept := memory.get(key)) is None or kept[0] != basis:
        kept = memory[key] = basis, compute()
    return cast(Result, kept[1])


class Bounded(Generic[Result]):
    """Large results, kept on their owners within a limit of bytes for the whole process.

    The result that was used longest ago goes first. The latest one always stays.
    """

    def __init__(self, name: str, most_bytes: int, size: Callable[[Result], int]) -> None:
        self._name, self.most_bytes, self._size = f"_kept {name}", most_bytes, size
        self._used: OrderedDict[tuple[int, Hashable], tuple[weakref.ref[_Memory], int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(
        self,
        owner: object,
        key: Hashable,
        compute: Callable[[], Result],
        suffices: Callable[[Result], bool] = lambda result: True,
    ) -> Result:
        """The kept result if it `suffices`, or else a new one in its place."""
        memory = vars(owner).setdefault(self._name, _Memory())
        lock, box = memory.setdefault(key, (threading.Lock(), []))
        with lock:
            kept: list[Result] = box[:]
            result = kept[0] if kept and suffices(kept[0]) else compute()
            with self._lock:
                box[:] = [result]
                self._used[id(memory), key] = weakref.ref(memory), self._size(result)
                self._used.move_to_end((id(memory), key))
                if not kept or result is not kept[0]:
                    self._trim()
        return result

    def _trim(self) -> None:
        self._used = OrderedDict(use for use in self._used.items() if use[1][0]() is not None)
        excess = sum(size for _, size in self._used.values()) - self.most_bytes
        while excess > 0 and len(self._used) > 1:
            (_, key), (reference, size) = self._used.popitem(last=False)
            if (memory := reference()) is not None:
                memory[key][1].clear()
            excess -= size
