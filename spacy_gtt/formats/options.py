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
    type_column: str | None = None
    """The column with each event's type. Naming it implies `row_per_event`."""
    row_per_event: bool = False
    choices: tuple[str, ...] = ()
    """The columns or fields whose values go to `cats`."""
    partial: bool = False
    """Whether a role that a record does not name stays absent, which means unannotated."""
    format: str | None = None
    """The name of the files' format. None goes by each file's ending."""
