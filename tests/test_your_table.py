"""A reader's table gives the clean file's result, or the option that mends it."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import lle_helpers as lle
from lle_helpers import samples
from lle_helpers.live.ink.labels import Label
from lle_helpers.panels.your_data import PENGUINS, YourData, explain_errors
from lle_helpers.proofs.your_data.study import in_deviations
from lle_helpers.proofs.your_data.table import Table
from lle_helpers.recovery import recovery_error

LABELS = ["NA", "007", "$x$", r"$\oops$", "<b>é</b>"] * 12
POINTS = samples.cylinder(samples.disc(60)).round(4)
CLEAN = pd.DataFrame(POINTS, columns=["a", "b", "c"]).assign(kind=LABELS)
CSV = CLEAN.to_csv(index=False)
EUROPEAN = CLEAN.to_csv(index=False, sep=";", decimal=",")
HEADER, BODY = CSV.split("\n", 1)


def read(text, **options):
    """The lesson's call."""
    file = io.BytesIO(text.encode())
    return pd.read_csv(file, dtype={"kind": str}, keep_default_na=False, **options)


def assert_clean(frame):
    table = Table(frame, "kind")
    np.testing.assert_allclose(table.X, POINTS, atol=1e-12)
    assert table.labels.tolist() == LABELS


AS_SAVED = {
    "clean": CSV,
    "byte-order mark": "\ufeff" + CSV,
    "Windows line ends": CSV.replace("\n", "\r\n"),
    "blank lines": CSV.replace("\n", "\n\n"),
    "empty rows": f"{HEADER}\n,,,\n{BODY},,,\n , , ,\n",
    "saved index": CLEAN.to_csv(),
    "shuffled index": CLEAN.set_axis(np.arange(60) * 7 % 60).to_csv(),
    "counter": CLEAN.rename_axis("sample").to_csv(),
    "row names as in R": HEADER + "\n" + CLEAN.set_axis(range(1, 61)).to_csv(header=False),
    "separator after every line": CSV.replace("\n", ",\n"),
}


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_a_table_as_saved_gives_the_clean_result(text):
    assert_clean(read(text))


MISREAD = {
    "semicolons": CLEAN.to_csv(index=False, sep=";"),
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "decimal commas": EUROPEAN,
    "decimal commas and an empty row": EUROPEAN + ";;;\n",
    "title": "My birds\n\n" + CSV,
    "title from a spreadsheet": "My birds,,,\n,,,\n" + CSV,
    "title and semicolons": "My birds\n" + CLEAN.to_csv(index=False, sep=";"),
    "spaces": CSV.replace(",", ", "),
    "separator after each row": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "total": CSV + ",".join(map(str, [*POINTS.sum(axis=0), "Total"])),
    "title of two lines": "My birds\n\nby me\n" + CSV,
    "semicolons under a title from a spreadsheet": "My birds;;;\n" + EUROPEAN,
    "decimal commas after a row with none": EUROPEAN.replace("\n", "\n;;;\n", 1),
}
FILES = {name: text.encode() for name, text in MISREAD.items()} | {
    "Latin-1": CSV.encode("latin-1"),
    "UTF-16": CSV.encode("utf-16"),
    "UTF-16 with tabs and a title": ("My birds\r\nby me\r\n" + MISREAD["tabs"]).encode("utf-16"),
}


def load(path, **options):
    with explain_errors(path):
        return pd.read_csv(path, dtype={"kind": str}, keep_default_na=False, **options)


@pytest.mark.parametrize("content", FILES.values(), ids=FILES)
def test_following_the_advice_gives_the_clean_result(content, tmp_path):
    path, options = tmp_path / "birds.csv", {}
    path.write_bytes(content)
    for _ in range(3):
        try:
            assert_clean(load(path, **options))
            break
        except lle.Refusal as refusal:
            advice = re.search(r"ive read_csv (.*?)\.( Or| If|$)", str(refusal))[1]
            options |= eval(f"dict({advice.replace(', and ', ', ')})")
    assert options
    assert_clean(load(path, **options))


@pytest.mark.parametrize(
    "content, message",
    [
        ((CSV + "1,2,3,x,y").encode(), "stray separator.*line 62"),
        ((CSV + '1,2,3,"x').encode(), "quotation mark.*row 61"),
        (b"PK\x03\x04\x14\x00\xee\x9d", "workbook"),
    ],
    ids=["separator", "quotation mark", "workbook"],
)
def test_a_file_that_no_option_mends_is_explained(content, message, tmp_path):
    (tmp_path / "birds.csv").write_bytes(content)
    with pytest.raises(lle.Refusal, match=message):
        load(tmp_path / "birds.csv")


def test_a_last_row_of_means_is_pointed_out():
    means = ",".join(map(str, [*POINTS.mean(axis=0).round(3), "Mean"]))
    assert "the mean of the others" in Table(read(CSV + means), "kind").notes[-1]
    assert len(Table(read(CSV), "kind").notes) == 1


def test_the_labels_in_place_of_their_name_are_refused():
    with pytest.raises(lle.Refusal, match="name of one column"):
        Table(CLEAN, CLEAN.kind)


@pytest.mark.parametrize(
    "text, options, message",
    [
        (BODY, {}, "no header"),
        (HEADER, {}, "no entries"),
        (CSV.replace("kind", "Kind "), {}, "Did you mean 'Kind '"),
        ("\ufeffkind,a\nx,1\ny,2", {"encoding": "latin-1"}, "utf-8-sig"),
        (CSV + "1,?,3,x", {}, r"'b' holds '\?' in row 60.*na_values"),
        (CSV + "1,2 mm,3,x", {}, "'b' holds '2 mm' in row 60"),
        (CSV + "1,inf,3,x", {}, "'b' holds 'inf' in row 60"),
        ('kind,a\nx,"3,750"\ny,950', {}, 'thousands=","'),
        ("kind;a\nx;3.750\ny;950", {"sep": ";", "decimal": ","}, r'thousands="\."'),
        ("kind,a,b\nx,1,\ny,2,\nx,3,\nx,4,1\nx,5,2", {}, "above all in column 'b'"),
        ("kind,a\nx,red\ny,blue", {}, "No column holds measurements.*'a'"),
    ],
)
def test_a_refusal_names_the_cause(text, options, message):
    with pytest.raises(lle.Refusal, match=message):
        Table(read(text, **options), "kind")


@pytest.mark.parametrize(
    "text, option",
    [
        (pd.DataFrame(POINTS).to_csv(index=False, sep=";", decimal=","), "sep=';'"),
        (pd.DataFrame(POINTS).to_csv(index=False, header=False), "header=None"),
        ("My birds\n" + CLEAN[["a", "b"]].to_csv(index=False), "header=1"),
        ("My birds,\n,\n" + CLEAN[["a", "b"]].to_csv(index=False), "header=2"),
    ],
    ids=["semicolons", "no header", "title", "title from a spreadsheet"],
)
def test_a_misread_table_is_noticed_without_a_label(text, option):
    with pytest.raises(lle.Refusal, match=option):
        Table(read(text), None)


def test_three_decimals_beside_a_blank_are_not_taken_for_thousands():
    table = Table(read("kind,a\nx,1.250\n,\ny,2.125\ny,1.500"), "kind")
    assert table.X.ravel().tolist() == [1.25, 2.125, 1.5]


def test_labels_that_pandas_changed_are_reported():
    numbered = Table(pd.read_csv(io.StringIO("kind,a\n007,1\n,\n1,2\n2,4")), "kind")
    assert numbered.labels.tolist() == ["7", "1", "2"] and numbered.columns == ["a"]
    assert "dtype={'kind': str}" in numbered.notes[-1]
    assert "keep_default_na=False" in Table(pd.read_csv(io.StringIO(CSV)), "kind").notes[-1]


@pytest.mark.parametrize("reader", [read, lambda text: pd.read_csv(io.StringIO(text))])
def test_columns_that_are_left_out_are_named(reader):
    frame = CLEAN.assign(
        place="north", void=np.nan, same=0.1, day="2024-01-02", id=POINTS.argsort(0)[:, 0]
    ).assign(tag="31.12.2024")
    says = YourData(reader(frame.to_csv(index=False)), 2, label="kind", K=8).reading.says
    assert "Using columns 'a', 'b', 'c'." in says and "text: columns 'place', 'day', 'tag'" in says
    assert "empty: column 'void'" in says and "constant: column 'same'" in says
    assert "numbering the rows: column 'id'" in says


def test_constant_columns_survive_standardising():
    X = in_deviations(np.c_[POINTS * [1e-200, 1, 1e200], np.zeros(60), np.full(60, 0.1)])
    assert X.std(axis=0) == pytest.approx([1, 1, 1, 0, 0])


def legend(panel):
    with panel.canvas().painted(panel.paint):
        return [mark.text for mark in panel.canvas().axes[2].findobj(Label)]


def test_labels_stay_text_in_the_legend_and_colour_their_own_rows():
    panel = YourData(read(CSV), 2, label="kind", K=8)
    assert {text.replace(r"\$", "$") for text in legend(panel)} >= set(LABELS)
    assert r"\$x\$" in legend(panel)
    with panel.canvas().painted(panel.paint):
        _, found, key = panel.canvas().axes
        drawn = {line.get_color(): line.get_xdata() for line in found.lines[:5]}
        colors = [line.get_color() for line in key.lines[:5]]
    result = panel.embedding()
    for name, color in zip(sorted(set(LABELS)), colors, strict=True):
        assert recovery_error(drawn[color], result.y1[result.kind == name].to_numpy()) < 1e-9


def test_labels_that_do_not_fit_are_spelt_out_or_counted():
    panel = YourData(CLEAN.assign(kind=["猫", "x" * 40, ""] * 20), 2, label="kind", K=8)
    assert legend(panel)[:3] == ["(blank)", "#2 xxxxxxxxx…", "#3 …"]
    assert "Label #3 is “猫”" in panel.reading.says
    assert "49 others" in legend(YourData(CLEAN.assign(kind=range(60)), 2, label="kind", K=8))


@pytest.mark.parametrize("method, name", [("the paper's", "ldr"), ("plain LLE", "lle")])
def test_the_saved_file_has_every_row_in_order_at_the_panels_K(tmp_path, method, name):
    panel = YourData(read(f"{HEADER}\n1,NA,1,lost\n{BODY}"), 2, label="kind", max_rows=40, K=8)
    panel.set(K=11, eps=0.01, method=method)
    panel.save_embedding(tmp_path / "y.csv")
    saved = read((tmp_path / "y.csv").read_text("utf-8"), na_values=[""])
    assert list(saved) == ["kind", "y1", "y2"] and saved.kind.tolist() == ["lost", *LABELS]
    Y = saved[["y1", "y2"]].to_numpy()
    assert np.isnan(Y[0]).all()
    assert recovery_error(Y[1:], lle.embed(POINTS, 2, K=11, method=name).Y) < 1e-6


def test_saving_replaces_a_file_only_when_told_to(tmp_path):
    path, panel = tmp_path / "mine.csv", YourData(POINTS, 2, K=8)
    path.write_text(CSV, "utf-8")
    with pytest.raises(lle.Refusal, match="overwrite=True"):
        panel.save_embedding(path)
    assert path.read_text("utf-8") == CSV
    panel.save_embedding(path, overwrite=True)
    assert pd.read_csv(path).shape == (60, 2)


def test_a_saved_label_is_never_a_formula_and_an_index_is_kept(tmp_path):
    frame = CLEAN.assign(kind=["=1+1", "-1", "+", "@A1"] * 15).set_axis(range(100, 160))
    YourData(frame, 2, label="kind", K=8).save_embedding(tmp_path / "y.csv")
    saved = read((tmp_path / "y.csv").read_text("utf-8"))
    assert saved.kind[:4].tolist() == ["'=1+1", "-1", "+", "'@A1"]
    assert saved["index"].tolist() == list(range(100, 160))


def test_advice_on_a_subsample_uses_the_readers_row_numbers():
    X = np.pad(samples.ring(np.linspace(0, 1, 1500)), ((0, 0), (0, 1)))
    stray = YourData(X, 1, K=8).rows[900]
    X[stray, 2], X[0, 0] = 0.1, np.nan
    X = np.r_[X[:1], X[1:2], X[1:]]
    assert f"at row {stray + 1}," in " ".join(YourData(pd.DataFrame(X), 1, K=8).report.advice)


def test_what_the_lesson_says_of_the_penguins():
    table = pd.read_csv(PENGUINS, dtype={"species": str}, keep_default_na=False)
    panel = YourData(table, 2, label="species", standardize=True)
    assert len(table) == 344 and legend(panel) == ["Adelie", "Chinstrap", "Gentoo"]
    assert panel.report.verdict == "doubtful" and panel.report.plain_is_better
    assert not panel.report.a1.any() and "rows 3, 271" in panel.reading.says
    shadow, K = panel.study.shadow(0), panel.state["K"]
    assert recovery_error(panel.study.plain(K, 0), shadow) < 0.25
    panel.set(K=49)
    assert panel.reading.refused and panel.report.least_K == 50
    assert panel.report.pieces[1] == np.sum(panel.table.labels == "Gentoo")
    assert "'body_mass_g' outweighs" in YourData(table, 2, label="species", K=12).reading.says
