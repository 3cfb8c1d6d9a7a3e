"""A bounded cache for work that is done in batches."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence


class BatchCache[Value]:
    """Forgets the entries least recently used. Not for several threads at once."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._values: OrderedDict[Hashable, Value] = OrderedDict()

    def put(self, key: Hashable, value: Value) -> None:
        self._values[key] = value

    def get[Source](
        self,
        sources: Sequence[Source],
        key: Callable[[Source], Hashable],
        compute: Callable[[list[Source]], Sequence[Value]],
    ) -> list[Value]:
        """The value for each source. Those not yet known go to `compute`, in one call."""
        keys = [key(source) for source in sources]
        missing = {k: source for k, source in zip(keys, sources, strict=True) if k not in self._values}
        if missing:
            self._values.update(zip(missing, compute(list(missing.values())), strict=True))
        for k in keys:
            self._values.move_to_end(k)
        values = [self._values[k] for k in keys]
        while len(self._values) > self.capacity:
            self._values.popitem(last=False)
        return values
