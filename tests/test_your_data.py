"""The last lesson: any points or rule get a picture, and what the prose claims is so."""

import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.manifold import LocallyLinearEmbedding

import lle_helpers as lle
from lle_helpers import samples
from lle_helpers.embedding import ldr_matrix, lle_matrix, nearest
from lle_helpers.exercises import your_data as check
from lle_helpers.panels.your_data import YourData, YourRule
from lle_helpers.proofs.your_data.rule import RuleTest, inverse_distance
from lle_helpers.recovery import recovery_error
from tools.catalog import ROOT

EVEN, SCATTERED = np.linspace(0, 1, 400), samples.arc_lengths(400)
ROLL, SHEET = samples.swiss_roll(1000)
SURFACE = samples.cylinder(samples.disc(150))
CLUSTERS = np.concatenate(
    [samples.disc(100, seed) + centre for seed, centre in enumerate([(0, 0), (4, 0), (2, 3)])]
)


def gaussian(*shape):
    return np.random.default_rng(0).normal(size=shape)


def errors(panel, K=None):
    """The paper's and plain LLE's."""
    study, at = panel.study, (K or panel.state["K"], panel.state["eps"])
    return [recovery_error(Y, study.truth) for Y in (study.report(*at).Y, study.plain(*at))]


@pytest.fixture(scope="module")
def ltsa():
    """The lesson's own."""
    names, lesson = {}, nbformat.read(ROOT / "notebooks" / "06_your_data.ipynb", 4)
    for cell in lesson.cells:
        if cell.source.startswith(("import", "def ltsa")):
            exec(cell.source, names)
    return names["ltsa"]


ANY_DATA = {
    "fewest points": ([[0], [1], [3]], 1),
    "fewest for d = 3": (gaussian(5, 3), 3),
    "one column": (gaussian(50, 1), 1),
    "large d": (gaussian(60, 30), 25),
    "wider than tall": (gaussian(8, 3000), 2),
    "vast units": (SURFACE * 1e300, 2),
    "tiny units": (SURFACE * 1e-300, 2),
    "integers in a frame": (pd.DataFrame(np.indices((7, 7)).reshape(2, -1).T), 2),
    "all equal": (np.ones((20, 3)), 2),
    "thinner than d": (np.outer(np.arange(30), [1, 2, 3]), 2),
    "many copies": (np.repeat(SURFACE[:10], 8, axis=0), 2),
    "clusters": (CLUSTERS[::3], 2),
}


@pytest.mark.parametrize("X, d", ANY_DATA.values(), ids=ANY_DATA)
def test_any_data_gets_a_picture_at_every_preset(X, d):
    panel = YourData(X, d)
    for button in [*panel.presets, "Reset"]:
        panel.view.buttons[button].click()
        readout = panel.view.readout.value
        assert f": {panel.report.verdict}." in readout and not re.search(r"\bnan\b", readout)
        assert d < panel.view.controls["K"].value < len(X)


def test_the_panel_shows_what_the_core_computes():
    X = SURFACE * 1e20
    panel, report = YourData(X, 2, K=9), lle.diagnose(X, 2, K=9)
    assert repr(panel.report) == repr(report)
    assert recovery_error(panel.embedding().to_numpy(), report.Y) < 1e-5


def test_the_rings_are_on_the_strays():
    panel = YourData(check.faulty_readings(), 1, K=12)
    with panel.canvas().painted(panel.paint):
        points, rings = (line.get_xydata() for line in panel.canvas().axes[0].lines)
    suspects = np.flatnonzero((panel.report.thickness > 0.3) | (panel.report.alpha > 0.95))
    assert set(suspects) >= {41, 187, 263}
    np.testing.assert_array_equal(rings, points[suspects])


def test_without_the_truth_success_is_still_a_straight_line():
    panel = YourData(samples.spiral(EVEN), 1)
    with panel.canvas().painted(panel.paint):
        assert recovery_error(*panel.canvas().axes[1].lines[0].get_data()) < 0.01


def test_copies_share_nothing_with_each_other_or_the_caller():
    X = SURFACE.copy()
    first, alone = YourData(X, 2, K=9), YourData(SURFACE, 2, K=9, eps=0.01).frame()[0]
    second = YourData(gaussian(6, 2), 1)
    second.set(K=5, eps=0.01)
    X[:] = 0
    first.set(eps=0.01)
    assert first.frame()[0] == alone != second.frame()[0]
    assert [panel.controls[0].values[-1] for panel in (first, second, YourData)] == [40, 5, 40]
    assert YourData().controls == YourData.controls and YourData().report.verdict == "sound"
    assert YourData(preset="Few neighbours").state["K"] == 2


@pytest.mark.parametrize("scale, shift", [(1e-9, 0), (1e200, 0), (1, 1e4)])
def test_noise_is_relative_to_the_radius(scale, shift):
    usual, other = (YourData(X, 2, eps=0.01) for X in (SURFACE, SURFACE * scale + shift))
    assert other.reading.says == usual.reading.says
    moved = np.linalg.norm(usual.study.points(0.01) - SURFACE) / len(SURFACE) ** 0.5
    assert moved == pytest.approx(0.01 * SURFACE.var(axis=0).sum() ** 0.5, rel=0.1)


def test_large_data_is_sampled_and_says_so():
    Z = samples.disc(50_000)
    panel = YourData(samples.cylinder(Z), 2, truth=Z, K=12)
    assert "a random 1,000 of your 50,000 rows" in panel.reading.says
    assert recovery_error(panel.report.Y, Z[panel.rows]) == pytest.approx(errors(panel)[0])
    assert errors(panel)[0] < 0.05
    assert "random" not in YourData(samples.disc(1100), 2, K=8, max_rows=1100).reading.says


@pytest.mark.parametrize(
    "X, d",
    [
        (np.r_[gaussian(5000, 2), [[np.nan, 0]]], 1),
        ([["a", 1]] * 9, 1),
        (np.arange(9), 1),
        (gaussian(1, 2), 1),
        (gaussian(3, 2), 2),
        (SURFACE, 4),
        (SURFACE, 1.5),
        (SURFACE, None),
    ],
)
def test_bad_data_raises_the_cores_error(X, d):
    with pytest.raises(lle.Refusal) as core:
        lle.diagnose(X, d, K=2)
    with pytest.raises(lle.Refusal, match=re.escape(str(core.value))):
        YourData(X, d)


@pytest.mark.parametrize(
    "name, value",
    [
        ("K", 150),
        ("K", 2),
        ("eps", -1),
        ("max_rows", 3),
        ("preset", "None such"),
        ("truth", np.arange(150)),
        ("truth", np.ones((150, 2))),
    ],
)
def test_a_bad_option_is_named(name, value):
    with pytest.raises(lle.Refusal, match=f"^{name} must"):
        YourData(SURFACE, 2, **{name: value})


def test_plain_lle_is_still_drawn_where_only_the_papers_weights_fail():
    panel = YourData(*ANY_DATA["thinner than d"], K=6)
    assert panel.reading.refused
    panel.set(method="plain LLE")
    assert not panel.reading.refused


def test_photographs_are_sound_until_the_bend_shows():
    degrees = np.linspace(0, 270, 300)
    panel = YourData(samples.photographs(degrees), 1, truth=degrees, K=4)
    assert panel.report.verdict == "sound"
    assert errors(panel)[0] == pytest.approx(0.001, rel=0.1)
    thickness = np.median(panel.report.thickness)
    panel.set(K=10)
    assert 10 in panel.controls[0].values
    assert np.median(panel.report.thickness) > 2 * thickness
    assert panel.report.verdict == "doubtful" and errors(panel)[0] < 0.005


def test_a_noisy_ring_needs_more_neighbours_and_ltsa_does_not_help(ltsa):
    X = samples.ring(EVEN)
    panel = YourData(X, 1, truth=EVEN, K=12, eps=0.032)
    (paper, plain), thickness = errors(panel), np.median(panel.report.thickness)
    noisy = panel.study.points(0.032)
    assert np.linalg.norm(noisy - X) / 400**0.5 > 2 * np.linalg.norm(X[1] - X[0])
    assert paper > 5 * plain and recovery_error(ltsa(noisy, 1, 12), EVEN) > plain
    panel.set(preset="Many neighbours")
    assert panel.state["eps"] == 0.032
    paper, plain = errors(panel)
    assert paper < min(0.02, plain) and panel.report.a1.mean() < 0.1
    assert np.median(panel.report.thickness) < thickness / 2


def test_in_a_blob_of_noise_plain_weights_fit_the_truth_better():
    X = YourData(samples.ring(EVEN), 1, K=12).study.points(0.032)
    near = nearest(X, 12)
    paper, plain = (
        np.linalg.norm(EVEN - W @ EVEN) for W in (ldr_matrix(X, near, 1), lle_matrix(X, near, 1e-3))
    )
    assert paper > plain


def test_a_saddle_fits_the_weights_and_a_bowl_does_not():
    X_i = np.delete(np.indices((3, 3)).reshape(2, -1).T - 1, 4, axis=0)
    for w in lle.ldr_weights(X_i, 2), lle.lle_weights(X_i):
        assert abs(w @ X_i**2 @ [1, -1]) < 1e-12 and w @ X_i**2 @ [1, 1] > 1


def test_no_K_unrolls_the_swiss_roll():
    panel = YourData(ROLL, 2, truth=SHEET, K=12)
    assert panel.report.eigenvalue_ratio > 0.01
    for K in panel.controls[0].values:
        assert panel.study.report(K, 0.0).Y is None or min(errors(panel, K)) > 0.25


def test_ltsa_unrolls_it_until_a_neighbour_is_on_the_next_layer(ltsa):
    panel = YourData(ROLL, 2, truth=SHEET, K=12, rivals={"LTSA": ltsa}, preset="LTSA")
    Y = panel.embedding().to_numpy()
    assert recovery_error(Y, SHEET) == pytest.approx(0.01, rel=0.2)
    for method in ("ltsa", "modified"):
        theirs = LocallyLinearEmbedding(n_neighbors=12, method=method, eigen_solver="dense")
        assert recovery_error(theirs.fit_transform(ROLL), Y) < 0.03
    for K, bridged in ((12, False), (15, True)):
        table = nearest(ROLL, K).indices.reshape(-1, K)
        assert (np.abs(SHEET[table, 0] - SHEET[:, :1]).max() > 20) == bridged
    assert recovery_error(ltsa(ROLL, 2, 15), SHEET) > 0.3


def test_clusters_are_flat_but_refused_with_the_K_that_joins_them():
    panel = YourData(CLUSTERS, 2, K=12)
    assert panel.reading.refused and panel.report.a1.all() and panel.report.a2.all()
    panel.set(K=40)
    assert panel.report.refusal == lle.diagnose(CLUSTERS, 2, K=40).refusal
    assert panel.report.least_K == 91
    assert not YourData(CLUSTERS, 2).reading.refused


def test_a_small_closed_group_collapses_and_is_the_only_doubt():
    panel = YourData(samples.ring(SCATTERED), 1, truth=SCATTERED, K=12)
    assert panel.report.verdict == "doubtful" and panel.report.a1.mean() >= 0.9
    assert panel.report.eigenvalue_ratio < 0.01
    assert errors(panel)[0] > 0.1 > 0.001 > errors(panel, 16)[0]
    (size,) = panel.report.closed_groups
    assert nearest(panel.study.X, 12).indices[: 12 * size].max() < size < 100
    assert np.ptp(panel.report.Y[:size]) < 0.01 * np.ptp(panel.report.Y)
    assert f"only {size} points" in panel.reading.says
    assert [lamp.holds for lamp in panel.reading.lamps] == [True, True]
    assert np.diff(SCATTERED).argmax() == size - 1 and size / 400 == pytest.approx(0.2, abs=0.01)
    unaided = YourData(samples.ring(SCATTERED), 1, truth=SCATTERED)
    assert errors(unaided)[0] < 0.01 and unaided.report.verdict == "sound"


def equal(X_i, d):
    return np.full(len(X_i), 1 / len(X_i))


def unregularised(X_i, d):
    return lle.lle_weights(X_i, reg=0)


def projected(start):
    def rule(X_i, d):
        U1, w = np.linalg.svd(X_i).U[:, :d], start(X_i)
        w = w - U1 @ (U1.T @ w)
        return w / w.sum()

    return rule


def test_each_example_rule_lacks_one_virtue():
    setting = samples.neighborhood(12, 0.3), samples.unit_noise(12, 6), 2
    near, bare = RuleTest(inverse_distance, *setting), RuleTest(unregularised, *setting)
    assert near.miss > 0.1 and near.change(1e-5) == pytest.approx(near.change(1e-3) / 100, rel=0.05)
    assert bare.miss < 1e-12 and bare.change(1e-5) > 0.9 * bare.change(1e-3) > 0.01
    assert "move by under 10⁻¹⁰" in YourRule(equal).reading.says


def test_the_papers_rule_plugged_in_agrees_with_itself():
    YourRule(equal).frame()
    says = YourRule(lle.ldr_weights).reading.says
    assert re.match(r".* by under .* They move by (\S+), and the paper's by \1\.$", says)


def test_a_rule_that_changes_is_never_compared_with_its_old_self():
    def rule(X_i, d):
        w = np.linalg.norm(X_i, axis=1) ** -power
        return w / w.sum()

    power, panel = 1, YourRule(rule)
    before = panel.frame()
    power = 3
    assert before != panel.frame() == YourRule(rule).frame()


@pytest.mark.parametrize("seed", range(20))
def test_the_evening_problem_has_a_floor_on_a_line_but_not_for_every_start(seed):
    rng = np.random.default_rng(seed)
    p = rng.normal(3 * rng.normal(), 1, rng.integers(2, 20))
    P1, K = 1 - p * p.sum() / (p @ p), len(p)
    assert P1 @ np.abs(1 / p) >= K * (1 - (1 - P1.mean()) ** 0.5) / np.mean(p**2) ** 0.5
    assert lle.ldr_weights([[1], [2], [3]], 1) * 3 == pytest.approx([4, 1, -2])


def test_a_rule_may_overwrite_its_argument_and_return_a_list():
    def careless(X_i, d):
        w = inverse_distance(X_i, d)
        X_i[:] = 0
        return list(w)

    assert YourRule(careless).frame()[0] == YourRule().frame()[0]


@pytest.mark.parametrize(
    "rule, explanation",
    [
        (lambda X_i: 1, "Called as rule(X_i, d)"),
        (lambda X_i, d: np.linalg.inv(0 * X_i @ X_i.T), "LinAlgError: Singular matrix"),
        (lambda X_i, d: None, "return w"),
        (lambda X_i, d: "weights", "real numbers"),
        (lambda X_i, d: equal(X_i, d) + 1j, "real numbers"),
        (lambda X_i, d: (equal(X_i, d), 3), "real numbers"),
        (lambda X_i, d: X_i[0], "shape (6,)"),
        (lambda X_i, d: equal(X_i, d) / 0, "divide by zero"),
        (lambda X_i, d: np.ones(len(X_i)), "sum to 12, not 1"),
        (lambda X_i, d: np.random.default_rng().dirichlet(np.ones(len(X_i))), "two answers"),
    ],
)
def test_a_faulty_rule_is_explained(rule, explanation):
    reading = YourRule(rule).reading
    assert reading.refused and explanation in reading.says


def test_weights_in_place_of_a_rule_are_refused():
    with pytest.raises(lle.Refusal, match="without calling it"):
        YourRule(np.ones(12) / 12)


@pytest.mark.parametrize(
    "judge, answer, reply",
    [
        (check.strays, [263, 41, 187], "✓"),
        (check.strays, {41, 187, 263}, "✓"),
        (check.strays, [42, 188, 264], "from 0"),
        (check.strays, [41, 187], "2 of the 3"),
        (check.strays, [41, 187, 263, 5], "1 other"),
        (check.strays, np.isin(range(300), [41, 187, 263]), "✓"),
        (check.dimension, 3, "✓"),
        (check.dimension, 2, "Go higher"),
        (check.dimension, 10, "Give the least"),
        (check.dimension, 2.5, "whole number"),
        (check.better_rule, projected(lambda X_i: np.arange(1.0, len(X_i) + 1) ** 0.1), "✓"),
        (check.better_rule, projected(lambda X_i: np.exp(-np.sum(X_i**2, axis=1))), "✓"),
        (check.better_rule, inverse_distance, "miss the point"),
        (check.better_rule, lambda X_i, d: lle.lle_weights(X_i), "miss the point"),
        (check.better_rule, unregularised, "moves your weights"),
        (check.better_rule, lle.ldr_weights, "That is the paper's rule"),
        (check.better_rule, lambda X_i, d: X_i[99], "IndexError"),
        (check.better_rule, lambda X_i, d: ..., "Not answered yet"),
    ],
)
def test_checks_accept_right_answers_and_hint_at_wrong_ones(judge, answer, reply, capsys):
    judge(answer)
    assert reply in capsys.readouterr().out
