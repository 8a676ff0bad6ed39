"""Reading a pickle as data. Python's unpickler is never used, so nothing in the file can run."""

import pickletools
from typing import Any

MOST_INSTRUCTIONS = 5_000_000
_VALUES = {
    *("INT", "BININT", "BININT1", "BININT2", "LONG", "LONG1", "FLOAT", "BINFLOAT"),
    *("UNICODE", "BINUNICODE", "SHORT_BINUNICODE", "BINSTRING", "SHORT_BINSTRING"),
}
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}
_TUPLES = {"EMPTY_LIST": 0, "EMPTY_TUPLE": 0, "TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}


class NotData(ValueError):
    """Its message says why, and completes "It was not read: "."""


def load(data: bytes) -> Any:
    """Tuples come back as lists. Parts may be shared or even hold themselves, so never walk all of it."""
    try:
        return _built(data)
    except NotData:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, MemoryError):
        raise NotData("the pickle is cut off or damaged") from None


def _built(data: bytes) -> Any:
    stack: list[Any] = []
    below: list[list[Any]] = []
    memo: dict[Any, Any] = {}
    for count, (opcode, argument, _) in enumerate(pickletools.genops(data)):
        name = opcode.name
        if count > MOST_INSTRUCTIONS:
            raise NotData(f"the pickle holds more than {MOST_INSTRUCTIONS:,} items")
        if name in _VALUES:
            stack.append(argument)
        elif name in ("GET", "BINGET", "LONG_BINGET"):
            stack.append(memo[argument])
        elif name in ("PUT", "BINPUT", "LONG_BINPUT", "MEMOIZE"):
            memo[len(memo) if argument is None else argument] = stack[-1]
        elif name in _CONSTANTS:
            stack.append(_CONSTANTS[name])
        elif name == "MARK":
            below.append(stack)
            stack = []
        elif name == "EMPTY_DICT":
            stack.append({})
        elif name in _TUPLES:
            stack.append([stack.pop() for _ in range(_TUPLES[name])][::-1])
        elif name in ("TUPLE", "APPENDS", "SETITEMS"):
            items, stack = stack, below.pop()
            _put(name, items, stack)
        elif name in ("APPEND", "SETITEM"):
            _put(name, [stack.pop() for _ in range(1 + (name == "SETITEM"))][::-1], stack)
        elif name not in ("PROTO", "FRAME", "STOP"):
            raise NotData(f"the pickle holds more than plain data ({name}), and was refused unexecuted")
    return stack.pop()


def _put(name: str, items: list[Any], stack: list[Any]) -> None:
    if name == "TUPLE":
        stack.append(items)
    elif name.startswith("APPEND"):
        stack[-1].extend(items)
    else:
        stack[-1].update(zip(items[::2], items[1::2], strict=True))
