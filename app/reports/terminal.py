"""Tables and progress bars."""

from rich import box
from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    ProgressColumn,
    Task,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
from rich.table import Table as RichTable
from rich.text import Text

from tempter.reports.table import Table, cell_text

_WIDE_ENOUGH = 10_000


def print_table(table: Table) -> None:
    """Print it with its cells as plain text. In a pipe, no row is wrapped."""
    shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    for column in table.columns:
        justify = "right" if table.is_numeric(column) else "left"
        shown.add_column(Text(column), justify=justify, overflow="fold")  # type: ignore[arg-type]
    for row in table.rows:
        shown.add_row(*(Text(cell_text(row.get(column))) for column in table.columns))
    console = Console() if Console().is_terminal else Console(width=_WIDE_ENOUGH)
    with console.capture() as captured:
        console.print(shown)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), flush=True)


def progress_bar(unit: str) -> Progress:
    """Return a bar on standard error. With a `unit`, it shows the rate too."""
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        *([_Rate(unit)] if unit else []),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )


class _Rate(ProgressColumn):
    def __init__(self, unit: str) -> None:
        super().__init__()
        self._unit = unit

    def render(self, task: Task) -> Text:
        speed = task.speed or 0
        rate = f"{speed:,.0f}" if speed >= 10 else f"{speed:.1f}"
        return Text(f"{task.completed:,.0f} {self._unit}, {rate} a second")
