"""One kind of name for any number, shared by highlighting, the Working panel and editing."""

from typing import Literal, NamedTuple, cast, get_args

Table = Literal["start", "transition", "emission"]
TABLES: tuple[Table, ...] = get_args(Table)
TABLE_LETTERS: dict[Table, str] = {"start": "π", "transition": "A", "emission": "B"}

Quantity = Table | Literal["alpha", "likelihood", "delta", "psi", "best", "path"]


class Ref(NamedTuple):
    """Indices count from 0, and are -1 where they do not apply.

    A parameter is row `i`, column `j` of its table; π is a table of one row.
    A trellis cell is state `i` at time `t`.
    """

    quantity: Quantity
    t: int = -1
    i: int = -1
    j: int = -1

    @property
    def is_parameter(self) -> bool:
        return self.quantity in TABLES

    @property
    def table(self) -> Table:
        assert self.is_parameter
        return cast(Table, self.quantity)

    @property
    def state(self) -> int:
        """The state whose colour this number takes."""
        return self.j if self.quantity == "start" else self.i


def parameter(table: Table, row: int, column: int) -> Ref:
    return Ref(table, -1, row, column)
