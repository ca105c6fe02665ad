"""Formulaic reads a formula. This file guards that step, and finds the columns that it uses."""

import ast
import builtins
import re
from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any

from formulaic import Formula, SimpleFormula
from formulaic.errors import FormulaicError
from formulaic.parser.algos import tokenize
from formulaic.parser.types import Factor, Token
from formulaic.transforms import TRANSFORMS
from formulaic.utils.code import sanitize_variable_names


def parse(text: str, columns: Iterable[str] = ()) -> Any:
    """`columns` are those that a dot stands for."""
    if not isinstance(text, str):
        raise TypeError(f'A formula is text such as "y ~ x", not {type(text).__name__}.')
    return _parse(text, tuple(columns) if "." in text else ())


@lru_cache(maxsize=256)
def _parse(text: str, columns: tuple[str, ...]) -> Any:
    try:
        formula = Formula(text, _context={"__formulaic_variables_available__": columns})
    except (FormulaicError, SyntaxError) as error:
        reason = str(error).splitlines()[0]
        raise ValueError(f"The formula {text!r} cannot be read. {reason}") from None
    # Both of these would be accepted, and would fit some other model without a word.
    for before, token in pairwise([Token(), *tokenize(text)]):
        if str(token) in ("^", "**") and str(before) != ")":
            raise ValueError(
                f"In a formula, `{before}{token}2` is just `{before}`. "
                f"For a power, write `I({before}**2)`."
            )
        if token.kind is Token.Kind.PYTHON and "^" in re.sub(
            r"`.*?`|'.*?'|\".*?\"", "", str(token)
        ):
            raise ValueError(f"In Python `^` is no power. Write `{str(token).replace('^', '**')}`.")
    return formula


def variables(formulas: list[SimpleFormula], data: Container[str]) -> list[str]:
    """The columns that the formulas read, and any names that they expect to be columns."""
    found: dict[str, None] = {}
    for factor in (f for formula in formulas for term in formula for f in term.factors):
        if factor.eval_method is Factor.EvalMethod.LOOKUP:
            found[factor.expr] = None
        elif factor.eval_method is Factor.EvalMethod.PYTHON:
            aliases: dict[str, str] = {}
            code = ast.parse(sanitize_variable_names(factor.expr, {}, aliases), mode="eval")
            for node in ast.walk(code):
                if isinstance(node, ast.Name):
                    name = aliases.get(node.id, node.id)
                    if name in data or not (name in TRANSFORMS or hasattr(builtins, name)):
                        found[name] = None
                elif isinstance(node, ast.Call) and (called := getattr(node.func, "id", "")):
                    if called == "Q":
                        found[ast.literal_eval(node.args[0])] = None
                    elif called not in TRANSFORMS and not hasattr(builtins, called):
                        raise ValueError(
                            f"A formula has no function `{called}`. It has `C()` for categories, "
                            "`I()` for arithmetic, `log`, `exp`, `center`, `scale`, `poly`, `bs`, "
                            "and NumPy's as in `np.sqrt(x)`. An offset goes in `offset=`."
                        )
    return list(found)


def as_categories(factor: Factor) -> str | None:
    """The column that this factor hands to `C()` as it stands, if it does."""
    match = re.match(r"C\(`?([^`,()]+)`?[,)]", factor.expr)
    return match[1] if match else None
