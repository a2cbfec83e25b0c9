"""The runtime of an instrumented Python program. trace/events.rs describes the events."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

MOST_EVENTS = 1
TURNS_FOR_EACH_EVENT = 100
TABLE = 2
IS_A_GENERATOR = 0x20
NO_ROW = object()

events = 0
turns = 0
# Keeps every reported array alive, so that Python cannot reuse its id for another array.
arrays: dict[int, object] = {}


def report(*fields: object) -> None:
    global events
    os.write(2, ("\x1e" + " ".join(map(str, fields)) + "\n").encode())
    events += 1
    if events == MOST_EVENTS:
        os._exit(0)


def number(value: Any) -> int:
    """Returns the value as an integer, or an integer that represents it, such as a hash."""
    try:
        return int(value)
    except (TypeError, ValueError, OverflowError):
        return hash(value) % 1_000_003 + 1000 if isinstance(value, str) else -(value is None)


def indices(key: Any) -> tuple[int, int | str] | None:
    """Returns the one or two integers in a key or item, or None. "-" means no second one."""
    if isinstance(key, int):
        return int(key), "-"
    parts = key if isinstance(key, (tuple, list)) else list(getattr(key, "__dict__", {}).values())
    if len(parts) == 2 and all(type(part) is int for part in parts):
        return parts[0], parts[1]
    return None


class Cells:
    """Wraps `array` or `array[row]`, and reports each read and write of its cells."""

    def __init__(self, site: int, mode: int, array: Any, row: Any = NO_ROW) -> None:
        self.site, self.mode, self.array, self.row = site, mode, array, row

    def cells(self) -> Any:
        return self.array if self.row is NO_ROW else self.array[self.row]

    def is_outside(self, key: Any) -> bool:
        """Returns whether `key` is out of range. A negative index into a list of lists counts."""
        if not isinstance(self.array, (list, tuple)) or not isinstance(key, int):
            return False
        if self.row is NO_ROW:
            return not -len(self.array) <= key < len(self.array)
        if not isinstance(self.row, int) or not self.array:
            return False
        wraps = self.mode == TABLE or not isinstance(self.array[0], list)
        if not -len(self.array) * wraps <= self.row < len(self.array):
            return True
        cells = self.cells()
        return isinstance(cells, (list, tuple)) and not -len(cells) * wraps <= key < len(cells)

    def report(self, letter: str, key: Any, *values: object) -> None:
        place = indices(key if self.row is NO_ROW else (self.row, key))
        if place:
            arrays[id(self.array)] = self.array
            report(letter, self.site, id(self.array), *place, *values)

    def __getitem__(self, key: Any) -> Any:
        if self.is_outside(key):
            self.report("r", key, "?")
            first = self.array[0] if self.row is NO_ROW else self.array[0][0]
            return 1 if isinstance(first, int) and self.mode != TABLE else self.taken(first)
        value = self.cells()[key]
        if self.mode != TABLE:
            self.report("r", key, number(value))
        return value

    def taken(self, first: Any) -> Any:
        """Returns the value for an out-of-range read, unless the array is a board of integers."""
        return "#" if first is None or isinstance(first, str) else first

    def __setitem__(self, key: Any, value: Any) -> None:
        if self.is_outside(key):
            return self.report("w", key, "?", "?")
        cells = self.cells()
        if isinstance(cells, (list, dict)) and not isinstance(key, slice):
            before = cells.get(key) if isinstance(cells, dict) else cells[key]
            self.report("w", key, number(before), number(value))
        cells[key] = value

    def __delitem__(self, key: Any) -> None:
        cells = self.cells()
        if isinstance(cells, dict):
            self.report("w", key, number(cells[key]), number(None))
        del cells[key]


def added(site: int, items: Any, item: Any) -> Any:
    place = indices(item)
    if place and hasattr(items, "__len__"):
        report("a", site, len(items), *place)
    return item


def report_call(site: int, arguments: tuple[Any, ...]) -> None:
    places = (indices(argument) for argument in arguments)
    report("c", site, *(part for place in places if place for part in place if part != "-"))


def function(site: int) -> Callable[[Any], Any]:
    """Makes a function report each call and its end. An exception reports no end."""

    def decorate(original: Any) -> Any:
        def plain(*arguments: Any, **named: Any) -> Any:
            report_call(site, arguments)
            result = original(*arguments, **named)
            report("l", site)
            return result

        def generator(*arguments: Any, **named: Any) -> Any:
            report_call(site, arguments)
            result = yield from original(*arguments, **named)
            report("l", site)
            return result

        return generator if original.__code__.co_flags & IS_A_GENERATOR else plain

    return decorate


def returned(site: int, value: Any) -> Any:
    is_empty = value is None or (isinstance(value, (list, tuple)) and not (value and value[0]))
    report("v", site, int(value) if isinstance(value, int) else int(not is_empty))
    return value


def turn() -> None:
    global turns
    turns += 1
    if turns % TURNS_FOR_EACH_EVENT == 0:
        report("t")
