"""The kinds of value that a view's state holds. Each is a key of the URL, and most have a control."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

import infotiles as it

MAX_TEXT = 500
# Settings that span orders of magnitude move along these steps.
ROUND_NUMBERS = sorted(digit * 10**power for digit in (1, 2, 5) for power in range(7))
SWITCH_WORDS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


class Setting:
    """Annotates a field of a state, as in `n: Annotated[int, Count("Points", 20, 1000)] = 200`."""

    expected: str
    """What may be given, for a message."""

    def __init__(self, label: str = "", *, hint: str = "") -> None:
        """`hint` is a sentence or two that explain the control, on hover or tap."""
        self.label, self.hint = label, hint

    def checked(self, value: Any) -> Any:
        """A control's value in the form that the state holds. It raises ValueError for any other."""
        raise NotImplementedError

    def parsed(self, text: str) -> Any:
        """The value that a URL means. It raises ValueError or KeyError for any other text."""
        return text

    def written(self, value: Any) -> str:
        return "" if value is None else str(value)

    def examples(self) -> list[str]:
        """Texts that span what is accepted."""
        raise NotImplementedError


class Text(Setting):
    expected = f"at most {MAX_TEXT} characters"

    def checked(self, value: Any) -> str:
        if not isinstance(value, str):
            raise ValueError
        return value

    def examples(self) -> list[str]:
        return ["some text"]


class Pattern(Text):
    """Text that a figure writes. Python and JavaScript must read the regular expression `pattern` alike."""

    def __init__(self, pattern: str, expected: str) -> None:
        super().__init__()
        self.pattern, self.expected = pattern, expected

    def checked(self, value: Any) -> str:
        if not re.fullmatch(self.pattern, super().checked(value), re.ASCII):
            raise ValueError
        return value


class Switch(Setting):
    expected = "true or false"

    def checked(self, value: Any) -> bool:
        return bool(value)

    def parsed(self, text: str) -> bool:
        return SWITCH_WORDS[text.lower()]

    def written(self, value: Any) -> str:
        return str(value).lower()

    def examples(self) -> list[str]:
        return ["true", "false"]


class Choice(Setting):
    """`options` are the values, or a mapping to them from the words that a visitor sees."""

    def __init__(self, label: str, options: Mapping[str, Any] | Iterable[Any], *, hint: str = "") -> None:
        super().__init__(label, hint=hint)
        self.options = (
            dict(options) if isinstance(options, Mapping) else {str(each): each for each in options}
        )
        self.expected = "among " + ", ".join(self.examples())

    def checked(self, value: Any) -> Any:
        if value not in self.options.values():
            raise ValueError
        return value

    def parsed(self, text: str) -> Any:
        return {str(value).lower(): value for value in self.options.values()}[text.lower()]

    def examples(self) -> list[str]:
        return [str(value) for value in self.options.values()]


class Choices(Choice):
    """Any number of the options, as a tuple."""

    def checked(self, value: Any) -> tuple[Any, ...]:
        return tuple(Choice.checked(self, each) for each in value)

    def parsed(self, text: str) -> list[Any]:
        return [Choice.parsed(self, word) for word in dict.fromkeys(text.lower().split(",")) if word]

    def written(self, value: Any) -> str:
        return ",".join(map(str, value))


class Number(Setting):
    noun = "a number"

    def __init__(self, label: str, low: float, high: float, step: float = 1, *, hint: str = "") -> None:
        super().__init__(label, hint=hint)
        self.low, self.high, self.step = low, high, step
        self.expected = f"{self.noun} from {low:,} to {high:,}"

    def checked(self, value: Any) -> Any:
        if not isinstance(value, int | float) or not self.low <= value <= self.high:
            raise ValueError
        # A slider adds its steps in binary, and 0.4999999999999998 would reach the link and the script.
        return float(f"{value:.12g}") if isinstance(value, float) and self.label else value

    def parsed(self, text: str) -> float:
        return float(text)

    def examples(self) -> list[str]:
        return [str(self.low), str(self.high)]


class Whole(Number):
    noun = "a whole number"

    def checked(self, value: Any) -> int:
        if super().checked(value) != math.floor(value):
            raise ValueError
        return int(value)

    def parsed(self, text: str) -> int:
        return int(text)


class Count(Whole):
    """A whole number whose slider moves by factors."""

    def stops(self, value: int) -> list[int]:
        """The round numbers in range, and `value`."""
        return sorted({value, *(step for step in ROUND_NUMBERS if self.low <= step <= self.high)})


class Typed(Whole):
    """A whole number that is typed."""

    def typed(self, text: str) -> int | str | None:
        """What a box holds. Other text than a number is left for `checked` to refuse."""
        if re.fullmatch(r"\s*[-+]?(\d{1,18}|\d{1,3}(,\d{3}){1,5})\s*", text):
            return int(text.replace(",", ""))
        return text.strip() or None


SEED = Typed("Seed", 0, 999_999, hint="Another number gives other random draws. The same one repeats them.")


def numbers_in(name: str, text: str, most: int) -> list[float]:
    """A typed list such as "0.3, 0.5"."""
    try:
        numbers = [float(word) for word in text.replace(",", " ").replace(";", " ").split()]
    except ValueError:
        numbers = []
    if not 0 < len(numbers) <= most:
        raise it.InputError(f"{name} must be 1 to {most} numbers with commas between them, not {text!r}")
    return numbers
