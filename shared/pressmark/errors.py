"""The one error that the domain raises for input that it cannot use."""


class InputError(ValueError):
    """Something is wrong with what the user gave. The message names the cause and, where it can, the cure.

    Messages reach users as they are: in a problem document, a failed job or the terminal.
    """

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
