"""What a command wants from a file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wanted:
    """Which parts must be there, and the names of the fields that hold them."""

    text: bool = True
    template: bool = True
    text_column: str = "text"
    id_column: str | None = None
    """None takes "id" where it exists, and otherwise numbers the records."""
    roles: tuple[str, ...] = ()
    spans_key: str | None = None
