"""Show library source and small tables in a notebook."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np


def source(*functions: Callable[..., Any]) -> None:
    """Show the source of the functions that really run, highlighted."""
    text = "\n\n".join(map(inspect.getsource, functions)).rstrip()
    _show({"text/markdown": f"```python\n{text}\n```", "text/plain": text})


def table(rows: Mapping[Any, Mapping[Any, Any]], corner: str = "", digits: int = 3) -> None:
    """Show ``{row name: {column name: value}}`` as a table."""
    header = [corner, *map(str, next(iter(rows.values())))]
    body = [[str(name), *(_cell(v, digits) for v in row.values())] for name, row in rows.items()]
    text = "\n".join("\t".join(line) for line in [header, *body])
    _show({"text/html": html_table(header, body), "text/plain": text})


def html_table(header: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    """A table of text, whose first column names the rows. Nothing in the text is markup."""

    def line(cells: Sequence[str], tag: str, rule: str) -> str:
        style = f"padding:3px 10px;white-space:{'nowrap' if tag == 'td' else 'normal'};"
        style += f"border-bottom:{rule} #8885;text-align:"
        first, *rest = map(escape, cells)
        others = "".join(f'<{tag} style="{style}right">{cell}</{tag}>' for cell in rest)
        return f'<tr><th style="{style}left">{first}</th>{others}</tr>'

    rows = "".join(line(cells, "td", "1px solid") for cells in body)
    return (
        '<div class="fz-table tex2jax_ignore mathjax_ignore" style="overflow-x:auto">'
        '<table style="border-collapse:collapse;font-variant-numeric:tabular-nums;margin:4px 0">'
        f"<thead>{line(header, 'th', '2px solid')}</thead><tbody>{rows}</tbody></table></div>"
    )


def vector_text(x: Sequence[float] | np.ndarray) -> str:
    """A sample's first few features."""
    text = ", ".join(f"{value:.5g}" for value in x[:4]) + ", …" * (len(x) > 4)
    return text if len(x) == 1 else f"({text})"


def _show(forms: Mapping[str, str]) -> None:
    from IPython.display import display  # the page, which has no IPython, uses vector_text

    display(forms, raw=True)


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, float | np.floating):
        return f"{value:z,.{digits if abs(float(value)) < 1000 else 0}f}".replace("-", "−")
    return str(value)
