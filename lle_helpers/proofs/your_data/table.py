"""From a table that pandas has read to labelled points, and from their embedding to a file."""

import csv
import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd

from ... import Array, Refusal
from ..._numerics.inputs import name_rows

PENGUINS = files("lle_helpers") / "data" / "penguins.csv"
INDEX_NAME = re.compile(r"index|level_0|rowid|(.*[ _.])?id", re.IGNORECASE)
# Perhaps with a sign or a unit, but not a date such as 31.12.2024.
NUMBER_LIKE = r"(?!\d+\.\d\d?\.\d+$)\W{0,3}\d[\d.,'’\s]*(?:[eE][-+]?\d+)?\D{0,6}"
NUMBER_STYLES = {
    r"[-+]?[1-9]\d{0,2}(?:,\d{3})+": 'thousands="," if it is a whole number, or else decimal=","',
    r"[-+]?\d*,\d+(?:[eE][-+]?\d+)?": 'decimal=","',
    r"[-+]?\d+(?:,\d{3})+\.\d+": 'thousands=","',
    r"[-+]?[\d.]+,\d+": 'thousands=".", decimal=","',
    r"[-+]?\d{1,3}(?:\.\d{3})+": 'thousands="." if it is a whole number, or else no dtype',
    r"\D*|#.*": "na_values={marks}",
    r"(?s).*": "converters={{{name!r}: a function from such text to a number}}",
}
MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"]
FORMULA = r"(?s)\s*(?![-+][\d.]+$)[-+=@].*\w"


class Table:
    """`X` holds the complete rows of the measured columns, and `notes` names all that is left out.

    Nothing is parsed here. A table that was read wrongly is refused, with the option that mends it.
    """

    def __init__(self, frame: pd.DataFrame, label: Hashable | None) -> None:
        _require_header(frame, label)
        filled = frame.notna().to_numpy(copy=True)
        for k in np.flatnonzero([dtype.kind == "O" for dtype in frame.dtypes]):
            filled[:, k] &= _text(frame.iloc[:, k]).to_numpy() != ""
        if not filled.any():
            raise Refusal("The table has no entries. Check the file, and read_csv's skiprows.")
        self._has_index = not frame.index.equals(pd.RangeIndex(len(frame)))
        if self._has_index and frame.index.names == [None] and not filled[:, -1].any():
            raise Refusal(
                f"The last column, {frame.columns[-1]!r}, is empty. If each row ends with a "
                "separator, all have shifted: give read_csv index_col=False. If not, drop it."
            )
        self.notes: list[str] = []
        numbers = self._measured(frame, label)[filled.any(axis=1)]
        frame = frame[filled.any(axis=1)]
        self._index = frame.index
        self._labels = None if label is None else self._read_labels(frame[label])
        self.complete = numbers.notna().all(axis=1).to_numpy()
        if not self.complete.all():
            holes = name_rows(frame.index.to_numpy()[~self.complete])
            if self.complete.mean() < 0.5:
                raise Refusal(
                    f"Most rows lack a value, above all in column {numbers.count().idxmin()!r}. "
                    "Fill it in, or list the others in read_csv's usecols."
                )
            self.notes.append(f"Left out for a missing value: {holes}.")
        self.columns, self.X = list(numbers.columns), numbers.to_numpy(float)[self.complete]
        if len(self.X) > 5 and np.allclose(self.X[-1], self.X[:-1].sum(axis=0), 1e-3, 0):
            raise Refusal('The last row is a total: give read_csv skipfooter=1, engine="python".')
        if len(self.X) > 5 and (abs(self.X[-1] - self.X.mean(0)) < np.ptp(self.X, 0) / 200).all():
            self.notes.append("The last row looks like the mean of the others. If so, delete it.")
        self.row_names = frame.index.to_numpy()[self.complete]
        self.labels = None if self._labels is None else self._labels.to_numpy()[self.complete]

    def _read_labels(self, labels: pd.Series) -> pd.Series:
        if len(lost := labels.index[labels.isna()]):
            self.notes.append(
                f"No label was read in {name_rows(lost)}; to keep a label such as NA, give "
                "read_csv keep_default_na=False."
            )
        if labels.dtype.kind in "iuf":
            self.notes.append(
                "The labels were read as numbers; to keep a label such as 007, give read_csv "
                f"dtype={{{labels.name!r}: str}}."
            )
        return labels.convert_dtypes().astype(object).where(labels.notna(), "").map(str)

    def _measured(self, frame: pd.DataFrame, label: Hashable | None) -> pd.DataFrame:
        kept = {}
        unused: dict[str, list[Hashable]] = {}
        for name in (name for name in frame.columns if name != label):
            may_count = label is not None and name == frame.columns[0]
            values, kind = _numbers(frame[name]), ""
            if values is None or np.isnan(values).all():
                kind = "text" if values is None else "empty"
            elif np.nanmin(values) == np.nanmax(values):
                kind = "constant"
            elif _is_index(name, values[~np.isnan(values)], may_count):
                kind = "numbering the rows"
            if kind:
                unused.setdefault(kind, []).append(name)
            else:
                kept[name] = values
        self.notes.append(f"Using {_columns(list(kept))}." if kept else "")
        self.notes += [f"Left out as {kind}: {_columns(names)}." for kind, names in unused.items()]
        if not kept:
            raise Refusal(
                f"No column holds measurements.{' '.join(self.notes)} If the file has several "
                'columns, give read_csv its separator, as in sep=";", or its header row: header=1.'
            )
        return pd.DataFrame(kept)

    def beside(self, Y: pd.DataFrame) -> pd.DataFrame:
        """The labels and y1, y2, …, in the table's order. A row that was left out has no y."""
        result = Y.set_axis(np.flatnonzero(self.complete)).reindex(range(len(self.complete)))
        result.index = self._index
        if self._labels is not None:
            result.insert(0, self._labels.name, self._labels.to_numpy(), allow_duplicates=True)
        return result.reset_index(allow_duplicates=True) if self._has_index else result


@contextmanager
def explain_errors(file: object) -> Iterator[None]:
    """Around `read_csv`, whose own errors name neither the cause nor the option that mends it."""
    try:
        yield
    except (UnicodeError, pd.errors.ParserError) as error:
        if not (path := Path(str(file)).expanduser()).is_file() or path.suffix in (".gz", ".zip"):
            raise
        with path.open("rb") as stream:
            raise Refusal(_why_unreadable(stream.read(10**6), error)) from None


def _why_unreadable(start: bytes, error: Exception) -> str:
    if start.startswith((b"PK\x03", b"\xd0\xcf")):
        return "The file is a workbook, not text. Save its sheet as CSV."
    if isinstance(error, UnicodeError):
        encoding = "utf-16" if b"\0" in start else "cp1252"
        return f"The file is not in UTF-8: give read_csv {encoding=}. If that fails, save as UTF-8."
    lines = re.split(r"\r\n?|\n", start.replace(b"\0", b"").decode("latin-1"))[:50]
    found = str(error).split(": ")[-1].strip()
    for sep in "\t;|,":  # the comma is last, as it may be a decimal mark
        widths = [len(next(csv.reader([line], delimiter=sep))) for line in lines]
        if (usual := max(filter(None, widths), key=widths.count, default=0)) > 1:
            if mend := _mend(sep * (sep != ","), "skiprows", widths.index(usual)):
                return f"{mend} If it has that already, one line is at fault: {found}."
            break
    return f"One line has a stray separator or quotation mark: {found}. Mend it in the file."


def _mend(sep: str, option: str, row: int) -> str:
    mends = {"a title above its header": f"{option}={row}"} if row else {}
    mends |= {"another separator": f"sep={sep!r}"} if sep else {}
    options = ", ".join(mends.values())
    return options and f"The file has {' and '.join(mends)}: give read_csv {options}."


def save(result: pd.DataFrame, path: Path, overwrite: bool) -> None:
    """Text is quoted, and an apostrophe stops a spreadsheet from running any as a formula."""

    def inert(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and re.match(FORMULA, cell) else cell

    text = result.map(inert).rename(columns=inert).to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC)
    try:
        with path.open("w" if overwrite else "x", encoding="utf-8", newline="") as file:
            file.write(text)
    except FileExistsError:
        raise Refusal(f"{path} exists. Choose another name, or pass overwrite=True.") from None


def _text(column: pd.Series) -> pd.Series:
    return column.astype(object).where(column.notna(), "").astype(str).str.strip()


def _columns(names: list[Hashable]) -> str:
    return name_rows(np.array([f"{name!r:.60}" for name in names]), "column")


def _require_header(frame: pd.DataFrame, label: Hashable | None) -> None:
    names = list(frame.columns)
    if frame.columns.has_duplicates:
        raise Refusal("Two columns have the same name. Give each a name of its own.")
    if not isinstance(label, Hashable):
        raise Refusal('label must be the name of one column, as in label="species".')
    if label is not None:
        if label not in names:
            cause = _cause(frame, label)
            raise Refusal(f"The table has no column {label!r}, only {_columns(names)}. {cause}")
    elif len(names) == 1 and (sep := re.search(r"[;\t|]", str(names[0]))):
        raise Refusal(_mend(sep[0], "header", 0))
    elif all(re.fullmatch(r"[-+\d.eE]*\d", str(name)) for name in names) and "." in str(names):
        raise Refusal("The header is numbers. If it is a row of data, give read_csv header=None.")


def _cause(frame: pd.DataFrame, name: Hashable) -> str:
    """Why a column is not there, judged by where its name turns up in the first rows."""
    top = frame.head(30).reset_index(allow_duplicates=True)
    for row, cells in enumerate([list(frame.columns), *top.to_numpy().tolist()]):
        for sep in ("", ";", "\t", "|", ",", " ")[: 6 if row == 0 and len(cells) == 1 else 5]:
            parts = [part.strip('"') for cell in cells for part in str(cell).split(sep or "\n")]
            if name in parts and (row or sep):
                return _mend(sep, "header", row)
    if any(str(other).endswith((f"\ufeff{name}", f"ï»¿{name}")) for other in frame.columns):
        return 'The file starts with a byte-order mark: give read_csv encoding="utf-8-sig".'
    if any(str(other).lstrip().strip('"') == name for other in frame.columns):
        return "A space follows each separator: give read_csv skipinitialspace=True."
    if close := [other for other in frame if str(other).strip().lower() == str(name).lower()]:
        return f"Did you mean {close[0]!r}?"
    return "Check its spelling. If the file has no header, give read_csv names=[…]."


def _numbers(column: pd.Series) -> Array | None:
    """A column as floats, with NaN where it is blank, or None if it is text."""
    marks = []
    if column.dtype.kind in "biuf":
        values = column.to_numpy(float, na_value=np.nan)
        bad = np.isinf(values)
    else:
        text = _text(column).replace({"True": "1", "False": "0"})
        marks = sorted(set(text) & set(MISSING))
        text = text.mask(text.isin(marks), "")
        values, written = pd.to_numeric(text, errors="coerce").to_numpy(float), text[text != ""]
        if written.str.fullmatch(NUMBER_LIKE).mean() < 0.5:
            return None
        bad = ~np.isfinite(values) & (text != "").to_numpy()
        grouped = text.str.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{3}").to_numpy(bool)
        if not (marks or bad.any() or (values[~grouped] % 1).any()):
            bad = grouped  # under decimal=",", pandas leaves 3.750 as text
    if bad.any():
        name, value = column.name, str(column.iloc[bad.argmax()])
        mend = next(mend for style, mend in NUMBER_STYLES.items() if re.fullmatch(style, value))
        mend = mend.format(name=name, marks=[*marks, value])
        if mend.startswith("na_") and np.isnan(values[: bad.argmax()]).all():
            mend = f"header={bad.argmax() + 1} if that row is the header, or else {mend}"
        also = f", and na_values={marks}" * (bool(marks) and mend.startswith(("dec", "thou")))
        raise Refusal(
            f"Column {name!r} holds {value!r:.60} in row {column.index[bad.argmax()]}, which was "
            f"not read as a number. Give read_csv {mend}{also}. Or else delete that row, or leave "
            "the column out with usecols."
        )
    return values


def _is_index(name: Hashable, values: Array, may_count: bool) -> bool:
    distinct = len(np.unique(values)) == len(values) and not (values % 1).any()
    counts = may_count and len(values) > 5 and (np.diff(values) == 1).all()
    return name == "Unnamed: 0" or bool(distinct and (counts or INDEX_NAME.fullmatch(str(name))))
