"""The two ways in which a question goes unanswered."""


class InputError(ValueError):
    """The question is malformed. The message names the cause."""


class NoColoring(InputError):
    """No state has positive weight, so there is no chain."""


class TooLarge(Exception):
    """The answer needs more memory or work than the limits allow. `cause` gives the estimate."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(cause, advice)
        self.cause, self.advice = cause, advice

    def __str__(self) -> str:
        return f"{self.cause} {self.advice}".rstrip()
