"""Results are pandas objects. These few add a heading when shown, or a fitting default picture."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from pandas.plotting import PlotAccessor

from mlecourse.parameters import text_index

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from mlecourse.quantity import Quantity


class Report(pd.DataFrame):
    """A table that is shown under a few lines of notes."""

    @classmethod
    def build(cls, columns: Mapping[str, Any], index: pd.Index, notes: Sequence[str]) -> Report:
        table = cls(columns, index)
        table.attrs["notes"] = list(notes)
        return table

    def _shown(self) -> pd.DataFrame:
        return self.map(
            lambda x: "" if pd.isna(x) else f"{x:#.4g}".rstrip(".") if abs(x) < 1e4 else f"{x:.6g}"
        )

    def __repr__(self) -> str:
        return "\n".join([*self.attrs.get("notes", []), "", self._shown().to_string(max_rows=200)])

    def _repr_html_(self) -> str:
        notes = "<br>".join(map(escape, self.attrs.get("notes", [])))
        return f"<p>{notes}</p>{self._shown()._repr_html_()}"


class Pictured(PlotAccessor):
    """``.plot()`` draws the result's own picture; ``.plot.hist()`` and the like are pandas's."""

    def __call__(self, *args: Any, **options: Any) -> Any:
        if args or set(options) - {"ax", "label"}:
            return super().__call__(*args, **options)
        return self._parent._picture(options.get("ax"), options.get("label"))


class Intervals(pd.DataFrame):
    """`estimate`, `lower` and `upper`. It plots as a band if it is a curve, else as whiskers."""

    plot = property(Pictured)

    @classmethod
    def build(
        cls,
        quantity: Quantity,
        theta: np.ndarray,
        limits: np.ndarray,
        method: str,
        level: float | None,
    ) -> Intervals:
        title = method if level is None else f"{100 * level:g}% {method}"
        columns = text_index(["estimate", "lower", "upper"], title)
        table = cls(np.column_stack([quantity.at(theta[None])[0], limits]), quantity.index, columns)
        table.attrs.update(name=quantity.name, is_curve=quantity.is_curve)
        return table

    def _picture(self, ax: Axes | None, label: str | None) -> Axes:
        from mlecourse import plots

        levels = [self.index.get_level_values(i) for i in range(self.index.nlevels)]
        numeric = [i for i, values in enumerate(levels) if values.dtype.kind in "iuf"]
        if not (self.attrs["is_curve"] and numeric):
            ax = plots.intervals(_labels(self.index), *self.to_numpy().T, ax=ax)
            ax.set_xlabel(f"{self.attrs['name']} ({self.columns.name})")
            return ax
        across = max(numeric, key=lambda i: levels[i].nunique())
        lines = np.array(
            _labels(self.index.droplevel(across)) if len(levels) > 1 else [""] * len(self)
        )
        for line in dict.fromkeys(lines):
            ax = plots.band(
                levels[across][lines == line],
                *self.to_numpy()[lines == line].T,
                xlabel=str(levels[across].name or ""),
                ylabel=self.attrs["name"],
                label=", ".join(filter(None, [label, line])) or None,
                ax=ax,
            )
        assert ax is not None
        return ax


class Draws(pd.Series):
    """Simulated values of one quantity or outcome. It plots as a histogram."""

    plot = property(Pictured)

    def _picture(self, ax: Axes | None, label: str | None) -> Axes:
        from mlecourse import plots

        if not pd.api.types.is_numeric_dtype(self):
            return self.value_counts(normalize=True, sort=False).plot.bar(
                ax=ax, rot=0, ylabel="share"
            )
        return plots.distribution(self, name=str(self.name), label=label, ax=ax)


def draws_table(values: np.ndarray, index: pd.Index, name: str) -> Draws | pd.DataFrame:
    return (
        Draws(values[:, 0], name=name) if len(index) == 1 else pd.DataFrame(values, columns=index)
    )


class Coverage(pd.DataFrame):
    """The result of a coverage study. It plots beside the level that was promised."""

    plot = property(Pictured)

    def _picture(self, ax: Axes | None, label: str | None) -> Axes:
        from mlecourse import plots

        level = self.attrs["level"]
        return plots.coverage(
            _labels(self.index), self["coverage"], self["error"], level=level, ax=ax
        )


def _labels(index: pd.Index) -> list[str]:
    def one(name: Any, value: Any) -> str:
        return str(value) if name is None or isinstance(value, str) else f"{name} = {value}"

    rows = index if index.nlevels > 1 else zip(index)
    return [", ".join(map(one, index.names, row)) for row in rows]
