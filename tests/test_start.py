"""What the introduction claims."""

import re

import nbformat
import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.manifold import Isomap, LocallyLinearEmbedding, SpectralEmbedding

import lle_helpers as lle
from lle_helpers import samples
from lle_helpers.embedding import ldr_matrix, nearest
from lle_helpers.exercises import start as check
from lle_helpers.panels import start as panels
from lle_helpers.panels.overview import Overview
from lle_helpers.proofs import overview, start
from lle_helpers.proofs.ledger import all_hold
from lle_helpers.proofs.start import ALONG_RING, ALONG_SPIRAL, DEGREES, LINE
from lle_helpers.recovery import recovery_error, standardized
from lle_helpers.stability import is_flat
from lle_helpers.weights import DEFAULT_REG, spectrum
from tools.catalog import ROOT

CELLS = [cell.source for cell in nbformat.read(ROOT / "notebooks/00_start_here.ipynb", 4).cells]


def weights(X, K, reg):
    return start.weights(X, start.linked(X, K), reg)


def folds(y):
    return np.any(np.diff(y) > 0) and np.any(np.diff(y) < 0)


def on_a_line(offsets):
    return np.outer(offsets, [1.0, 0])


def test_the_ten_lines_agree_with_embed_and_with_scikit_learn():
    source, names = next(cell for cell in CELLS if cell.startswith("def plain_lle")), {"np": np}
    exec(source, names)
    assert len(source.splitlines()) == 10
    for X, d, K in [(start.spiral(0.01), 1, 4), (samples.swiss_roll(400)[0], 2, 10)]:
        Y = names["plain_lle"](X, d, K)
        assert Y.T @ Y / len(X) == pytest.approx(np.eye(d))
        assert recovery_error(Y, lle.embed(X, d, K=K, method="lle").Y) < 1e-5
        theirs = LocallyLinearEmbedding(n_neighbors=K, n_components=d, eigen_solver="dense")
        assert recovery_error(Y, theirs.fit_transform(X)) < 1e-5


def test_the_worked_weights():
    X_i = np.array([[-1, 1], [2, 1]])
    assert (X_i @ X_i.T).tolist() == [[2, -1], [-1, 5]]
    assert np.linalg.solve(X_i @ X_i.T, [1, 1]) == pytest.approx([2 / 3, 1 / 3])
    assert lle.lle_weights(X_i, 0) == pytest.approx([2 / 3, 1 / 3])


def test_no_regulariser_is_the_limit_of_a_weak_one():
    X_i = start.arc(6, 1, 0.05)
    assert lle.lle_weights(X_i, 1e-9) == pytest.approx(lle.lle_weights(X_i, 0), abs=1e-6)


def test_weights_ignore_moving_turning_and_rescaling():
    X = start.spiral(0.01)
    moved = 7 * X @ [[0.6, 0.8], [-0.8, 0.6]] + 3
    assert weights(X, 4, 1e-3) == pytest.approx(weights(moved, 4, 1e-3))


def test_the_modes_are_the_constant_then_the_embedding_then_dearer_waves():
    X = start.spiral(0)
    W, embedding = weights(X, 4, DEFAULT_REG), lle.embed(X, 1, K=4, method="lle")
    modes = start.modes(W, ALONG_SPIRAL, 5)
    costs = [start.cost(W, y) for y in modes]
    assert modes[0] == pytest.approx(1) and costs[0] < 1e-20 and np.all(np.diff(costs) > 0)
    assert recovery_error(modes[1], embedding.Y) < 1e-6
    assert costs[1] == pytest.approx(len(X) * embedding.eigenvalues[0], rel=1e-4, abs=0)
    assert [np.count_nonzero(np.diff(np.sign(y))) for y in modes] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("preset, crosses", [(None, False), ("Too many", True)])
def test_the_spiral_unrolls_until_neighbours_reach_the_next_coil(preset, crosses):
    at = panels.ThreeSteps(preset=preset).state
    W = weights(start.spiral(0), at["K"], DEFAULT_REG)
    assert (np.ptp(np.flatnonzero(W[at["point"]])) > len(W) / 2) == crosses
    assert folds(start.modes(W, ALONG_SPIRAL, 2)[1]) == crosses


def test_a_spiral_in_pieces_gets_no_embedding():
    assert "separate groups" in panels.ThreeSteps(K=2, eps=0.056).reading.says


@pytest.mark.parametrize("seed", range(10))
def test_the_jump_does_not_shrink_and_the_regulariser_cures_it_for_small_noise(seed):
    def moved(eps, reg):
        return np.linalg.norm(lle.lle_weights(start.shaken_line(eps, seed), reg) - 1 / 4)

    assert lle.lle_weights(LINE, 0) == pytest.approx(1 / 4)
    assert moved(1e-8, 0) == pytest.approx(moved(1e-6, 0), rel=1e-3)
    assert moved(1e-6, 0) > 1e4 * moved(1e-6, DEFAULT_REG)
    assert moved(0.1, DEFAULT_REG) > 0.1 * moved(0.1, 0)


def test_every_shadow_folds_and_is_free_until_the_neighbours_are_flattened():
    X, angles = start.ring(0), np.linspace(0, np.pi, 90)
    shadows = [standardized(X @ [np.cos(angle), np.sin(angle)]) for angle in angles]
    plain, paper, truth = weights(X, 4, 0), weights(X, 4, None), standardized(ALONG_RING)
    assert start.cost(plain, truth) > 1e-6
    for y in shadows:
        assert folds(y) and start.cost(plain, y) < 1e-20
        assert start.cost(paper, y) > 1000 * start.cost(paper, truth)
    errors = [recovery_error(y, truth) for y in shadows]
    assert errors[0] == pytest.approx(min(errors))
    assert not folds(start.ring(0, panels.Shadow.presets["Gentle arc"]["share"])[:, 0])


def test_the_valley_moves_with_k_and_on_a_clean_ring_lies_far_above_the_papers_weights():
    best = []
    for K in (4, 12):
        *plain, paper = start.tuning(K, 0, (*panels.REGULARISERS, None))[1]
        assert min(plain[0], plain[-1]) > 2 * min(plain) > 20 * paper
        assert plain[panels.REGULARISERS.index(DEFAULT_REG)] < 0.06
        best.append(panels.REGULARISERS[np.argmin(plain)])
    assert best[1] > 4 * best[0]


def test_noise_takes_away_the_papers_lead():
    at = panels.Ring(preset="Noisy").state
    *plain, paper = start.tuning(at["K"], at["eps"], (*panels.REGULARISERS, None))[1]
    assert min(plain) < paper


def test_a_weak_regulariser_gives_a_shadow_and_a_strong_one_spoils_the_ends():
    X = start.ring(0)
    assert recovery_error(start.tuning(12, 0, (1e-6,))[0][0], X[:, 1]) < 0.01
    usual, strong = (weights(X, 4, reg) for reg in (DEFAULT_REG, 0.1))
    assert strong[strong != 0].std() < usual[usual != 0].std()
    usual, strong = (np.abs(ALONG_RING - W @ ALONG_RING) for W in (usual, strong))
    assert strong[0] > 10 * usual[0] and strong[2:-2].max() < 1e-12


def test_both_rules_fold_when_neighbours_bridge_the_opening():
    K = panels.Ring.presets["Bridge the opening"]["K"]
    assert len(ALONG_RING) - 1 in nearest(start.ring(0), K).of(0)
    assert all(map(folds, start.tuning(K, 0, (DEFAULT_REG, None))[0]))


@pytest.mark.parametrize("bend", [0.05, 0.5, 1.2])
@pytest.mark.parametrize("K", [4, 6, 12])
def test_any_bend_turns_plain_weights_negative_and_leaves_the_papers_equal(K, bend):
    X_i = start.arc(K, bend, 0)
    plain, paper = lle.lle_weights(X_i, 0), lle.ldr_weights(X_i, 1)
    assert plain.min() < -0.05 and plain @ X_i == pytest.approx(0)
    assert paper == pytest.approx(1 / K) and paper @ start.flattened(X_i) == pytest.approx(0)
    along, across = paper @ X_i
    assert along == pytest.approx(0) and across > bend / 10


def test_noise_on_a_straight_arc_moves_only_plain_weights():
    twins = [start.arc(6, 0.05, eps) for eps in (0, 0.018)]
    plain, paper = np.diff([lle.lle_weights(twins, 0), lle.ldr_weights(twins, 1)], axis=1)
    assert np.linalg.norm(plain) > 0.5 and np.linalg.norm(paper) < 0.02


def test_the_worked_imbalances():
    alphas = [spectrum(on_a_line(t), 1).alpha for t in ([-2, -1, 1, 2], [1, 2, 3, 4], [1] * 4)]
    assert alphas == pytest.approx([0, 5 / 6, 1])
    assert lle.ldr_weights(on_a_line([1, 2, 3, 4]), 1).min() < 0


def test_the_walk_through_the_overview():
    calm, wrecked, collapse = (Overview(preset=name).reading for name in [*Overview.presets][:3])
    paper, sharper, embedding = calm.steps
    assert max(sharper.left, embedding.left) < 1e-4
    assert max(sharper.slack, embedding.slack) < 5 and 200 < paper.slack < 500
    assert [lamp.holds for lamp in wrecked.lamps] == [True, True, False]
    assert 0.5 < wrecked.lamps[2].value < 1 and not wrecked.steps[0].claimed
    assert "embedding by 0.34" in wrecked.says and wrecked.steps[2].right > 1
    assert all_hold(collapse.lamps) and "error is 0.62" in collapse.says
    assert recovery_error(overview.story(1e-4, 36, 0.75).y, overview.POSITIONS) < 0.05
    at = Overview(preset="Plain LLE").state
    plain = overview.story(at["eps"], at["K"], at["alpha"], plain=True)
    assert 200 < np.linalg.norm(plain.change) / sharper.left < 1000
    assert plain.y[1] < plain.y[0] and plain.y[-1] < plain.y[-2]


def test_the_papers_weights_find_clean_angles_and_lose_on_grainy_photographs():
    clean, errors = start.photographs(0), []
    assert clean.shape == (150, 1024)
    assert recovery_error(lle.embed(clean, 1, K=4).Y, DEGREES) < 0.005
    steps = np.diff(clean[np.argsort(DEGREES)], axis=0)
    for seed in range(8):
        X = samples.with_noise(clean, panels.Photographs.presets["Grainy"]["eps"], seed)
        assert np.linalg.norm(X - clean, axis=1).min() > np.linalg.norm(steps, axis=1).max()
        assert not is_flat(spectrum(X[nearest(X, 4).of(0)] - X[0], 1).thickness)
        both = [lle.embed(X, 1, K=4, method=method).Y for method in ("ldr", "lle")]
        errors.append([recovery_error(Y, DEGREES) for Y in both])
    paper, plain = np.transpose(errors)
    assert plain.max() < 0.15 and np.median(paper) > 0.4


def test_four_weights_cannot_cancel_the_grain():
    X = start.photographs(panels.Photographs.presets["Grainy"]["eps"])
    bare, usual = (weights(X, 4, reg) for reg in (0, DEFAULT_REG))
    assert abs(bare - usual).max() < 0.01
    assert np.linalg.norm(X - bare @ X) > 0.9 * np.linalg.norm(X - start.photographs(0))


@pytest.mark.parametrize("method", ["lle", "ldr"])
def test_the_roll_keeps_its_long_direction_and_not_its_short_one(method):
    Y = start.embedded(panels.ROLL, panels.SHEET, 12, method)
    long, short = (recovery_error(Y, Z) for Z in panels.SHEET.T)
    assert long < 0.1 and short > 0.4


def relative(method):
    return LocallyLinearEmbedding(n_neighbors=12, method=method, eigen_solver="dense").fit_transform


METHODS = {
    "Plain LLE": lambda X: lle.embed(X, 2, K=12, method="lle").Y,
    "The paper's weights": lambda X: lle.embed(X, 2, K=12).Y,
    "Principal": PCA(2).fit_transform,
    "Isomap": Isomap(n_neighbors=12).fit_transform,
    "Laplacian": SpectralEmbedding(n_neighbors=12, random_state=0).fit_transform,
    "Modified": relative("modified"),
    "Local tangent": relative("ltsa"),
}


@pytest.mark.parametrize("name", METHODS)
def test_the_table_of_methods(name):
    printed = re.search(rf"^\| {name}.*\| ([\d.]+) \|$", "\n".join(CELLS), re.M)[1]
    rolls = [samples.swiss_roll(1000, seed) for seed in range(5)]
    assert f"{np.median([recovery_error(METHODS[name](X), Z) for X, Z in rolls]):.2f}" == printed


def test_the_way_to_save_a_panel_from_code(tmp_path):
    panels.ThreeSteps(K=8, eps=0.01).save(tmp_path / "name.pdf")
    assert (tmp_path / "name.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("seed", range(10))
def test_the_evening_formulas(seed):
    t = np.random.default_rng(seed).exponential(size=7) - 0.5
    s, u, w = (t - t.mean()) / t.std(), t.mean() / t.std(), lle.ldr_weights(on_a_line(t), 1)
    assert w == pytest.approx((1 - u * s) / len(t))
    assert w @ t**2 == pytest.approx(t.var() * (1 - np.mean(s**3) * u - u**2))
    assert spectrum(on_a_line(t), 1).alpha == pytest.approx(u**2 / (1 + u**2))


def test_at_the_collapse_the_first_two_modes_span_a_line_and_a_parabola():
    z = overview.POSITIONS
    W = ldr_matrix(overview.RING, overview.sliding_windows(len(z), 36, 0.5), 1).toarray()
    assert recovery_error(start.modes(W, z, 3)[1:].T, np.c_[z, z**2]) < 0.2


def thread(K):
    return np.argsort(lle.embed(check.shuffled_beads(), 1, K=K).Y[:, 0])


@pytest.mark.parametrize(
    "exercise, answer, expected",
    [
        (check.two_weights, (0.75, 0.25), "✓"),
        (check.two_weights, [0.25, 0.75], "nearer neighbour"),
        (check.two_weights, [0.5, 0.5], "midpoint"),
        (check.free_embedding, [-1.07, -0.27, 1.34], "✓"),
        (check.free_embedding, [[1.069], [0.267], [-1.336]], "✓"),
        (check.free_embedding, [1, 1, 1], "mode 0"),
        (check.free_embedding, [0, 1, 3], "Subtract"),
        (check.free_embedding, [-4, -1, 5], "Rescale"),
        (check.free_embedding, [-1.22, 0, 1.22], "middle point at -0.407"),
        (check.exact_on_a_bend, [-0.17, 0.67, 0.67, -0.17], "✓"),
        (check.exact_on_a_bend, [0, 1 / 3, 1, -1 / 3], "✓"),
        (check.exact_on_a_bend, [0.25] * 4, "height of 0.25. Lower"),
        (check.exact_on_a_bend, [-0.5, 1, 1, -0.5], "Raise"),
        (check.exact_on_a_bend, [-1, 4, 4, -1], "sum to 6"),
        (check.exact_on_a_bend, [-1 / 3, 4 / 3, 0, 0], "first coordinate"),
        (check.threaded, np.argsort(np.linspace(0, 1, 200)[:, None]), "Y[:, 0]"),
        (check.threaded, thread(4).tolist(), "✓"),
        (check.threaded, thread(6)[::-1], "✓"),
        (check.threaded, thread(40), "next coil"),
        (check.threaded, np.argsort(check.shuffled_beads()[:, 0]), "backwards"),
        (check.threaded, np.linspace(-1, 1, 200), "argsort"),
        (check.free_parabola, [-3, -1, 1, 3, 4, 18], "✓"),
        (check.free_parabola, -1e9 * np.array([-3, -1, 1, 3, 4, 18]), "✓"),
        (check.free_parabola, [-2, -1, 1, 2], "slide them"),
        (check.free_parabola, np.arange(-2, 3) + 2**0.5, "α = 0.5"),
        (check.free_parabola, [1, 1, 1], "not all equal"),
        (check.free_parabola, 3, "three or more"),
    ],
)
def test_checks_accept_right_answers_and_explain_wrong_ones(exercise, answer, expected, capsys):
    exercise(answer)
    assert expected in capsys.readouterr().out
