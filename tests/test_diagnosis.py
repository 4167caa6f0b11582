"""`diagnose` against independent SVDs, true recovery errors, and its own printed forms."""

import re
from html import unescape

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.manifold import trustworthiness

import lle_helpers as lle
from lle_helpers import samples
from lle_helpers.recovery import recovery_error
from tools.bench import verdicts

norm = np.linalg.norm


def cloud(d, D, noise=0.01, n=150):
    """A bent curve or surface with noise, turned into D columns."""
    X = samples.ring(np.linspace(0, 1, n)) * 5 if d == 1 else samples.fishbowl(samples.disc(n))
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(D, X.shape[1]))).Q
    return samples.with_noise(X @ turn.T, noise / D**0.5)


def neighborhoods(X, K=None, radius=None):
    distance = cdist(X, X) + np.diag(np.full(len(X), np.inf))
    for point, row in zip(X, distance, strict=True):
        yield X[np.argsort(row)[:K] if K else row <= radius] - point


CASES = {
    "narrow curve": (cloud(1, 2), 1, {"K": 8}),
    "narrow surface": (cloud(2, 3), 2, {"K": 12}),
    "fewest neighbours": (cloud(2, 5), 2, {"K": 3}),
    "more columns than neighbours": (cloud(2, 40), 2, {"K": 10}),
    "wide curve": (cloud(1, 300), 1, {"K": 6}),
    "wide surface": (cloud(2, 300), 2, {"K": 12}),
    "radius": (cloud(2, 3), 2, {"radius": 0.6}),
    "wide radius": (cloud(1, 300), 1, {"radius": 0.2}),
    "large units": (cloud(2, 3) * 1e12, 2, {"K": 12}),
    "thin ribbon": (cloud(2, 3, noise=0) * [1, 1e-4, 1e-5], 2, {"K": 12}),
}
each_case = pytest.mark.parametrize("X, d, rule", CASES.values(), ids=CASES)


@each_case
def test_each_point_matches_its_own_svd(X, d, rule):
    report = lle.diagnose(X, d, **rule)
    for i, X_i in enumerate(neighborhoods(X, **rule)):
        U, values, _ = np.linalg.svd(X_i)
        thickness, alpha = values[d] / values[d - 1], norm(U[:, :d].sum(axis=0)) ** 2 / len(X_i)
        assert report.neighbor_counts[i] == len(X_i)
        assert report.thickness[i] == pytest.approx(thickness, abs=1e-6)
        assert report.alpha[i] == pytest.approx(alpha, abs=1e-8)
        assert report.a1[i] == (thickness**2 < 1 / 72) and report.a2[i]


@each_case
def test_the_tolerance_is_where_the_sharp_bound_is_a_tenth_of_the_weights(X, d, rule):
    tolerances = lle.diagnose(X, d, **rule).noise_tolerance
    for X_i, eps in zip(neighborhoods(X, **rule), tolerances, strict=True):
        result = lle.perturb(X_i, samples.unit_noise(*X_i.shape), eps, d)
        assert result.sharp_bound == pytest.approx(0.1 * norm(result.w), rel=1e-4)
        assert result.change <= 0.1 * norm(result.w)


@each_case
def test_the_worst_noise_stays_within_the_tolerance_and_comes_close(X, d, rule):
    tolerances = lle.diagnose(X, d, **rule).noise_tolerance
    shares = []
    for X_i, eps in list(zip(neighborhoods(X, **rule), tolerances, strict=True))[::10]:
        w, E = lle.ldr_weights(X_i, d), lle.worst_direction(X_i, d)
        shares += [norm(lle.ldr_weights([X_i + eps * E, X_i - eps * E], d) - w, axis=1) / norm(w)]
    assert 0.05 < np.max(shares) <= 0.1


def test_data_with_no_spare_column_is_flat():
    report = lle.diagnose(samples.disc(100), 2, K=8)
    assert not report.thickness.any() and report.a1.all()


def test_points_with_no_weights_tolerate_no_noise():
    X = np.r_[samples.disc(100), [[9, 9]]]
    report = lle.diagnose(X, 2, radius=0.6)
    assert np.flatnonzero(~report.a2).tolist() == np.flatnonzero(~report.a1).tolist() == [100]
    assert np.flatnonzero(report.noise_tolerance == 0).tolist() == [100]


@pytest.mark.parametrize("name", ["narrow curve", "wide surface", "radius"])
def test_the_embedding_and_eigenvalues_match_a_dense_svd(name):
    X, d, rule = CASES[name]
    report, embedding = lle.diagnose(X, d, **rule), lle.embed(X, d, **rule)
    values = np.linalg.svd(np.eye(len(X)) - embedding.W.toarray(), compute_uv=False)[::-1] ** 2
    assert report.eigenvalues == pytest.approx(values[1 : d + 2], rel=1e-5, abs=0)
    assert report.eigenvalue_ratio == pytest.approx(values[d] / values[d + 1], rel=1e-5)
    assert np.array_equal(report.Y, embedding.Y)


EVEN = np.linspace(0, 1, 200)
FORMS = {
    "sound": (samples.ring(EVEN), 1, 4, ["holds at 200 of 200", ": separated", "no rival"]),
    "flat": (samples.disc(1200), 2, 12, ["1,200 of 1,200", "under 1e-06", "modified LLE"]),
    "noisy": (samples.with_noise(samples.ring(EVEN), 0.01), 1, 12, ["doubtful", "widen them"]),
    "loop": (samples.ring(EVEN[1:], turn=1) * [1, 0.8], 1, 4, [": not separated", "closed loop"]),
    "outlier": (np.r_[samples.ring(EVEN), [[0.3, 0]]], 1, 8, ["above 0.95 at row 200"]),
    "copies": (samples.ring(np.r_[EVEN, EVEN[50], EVEN[90]]), 1, 8, ["Duplicate rows 2"]),
    "pieces": (
        np.r_[samples.disc(30), samples.disc(20) + 9],
        2,
        8,
        ["2 pieces, sizes 30, 20", "not computed", "refused", "Use K = 20 or more"],
    ),
}
each_form = pytest.mark.parametrize("X, d, K, phrases", FORMS.values(), ids=FORMS)


@each_form
def test_text_and_html_say_the_same(X, d, K, phrases):
    report = lle.diagnose(X, d, K=K)
    text, html = repr(report), report._repr_html_()
    words = re.sub(r"(?m)^- ", "", text).split()
    assert unescape(re.sub(r"</?\w+[^>]*>", " ", html)).split() == words
    assert all(phrase in " ".join(words) for phrase in phrases), text
    assert html.count("<tr>") == 7 and html.count("<li>") == len(report.advice)
    assert "d > 1" not in html and max(map(len, text.splitlines())) <= 88


@each_form
def test_rounding_does_not_show(X, d, K, phrases):
    report = lle.diagnose(X, d, K=K)
    for scale in 1 + 1e-15, 1 - 3e-14, 1 + 1e-12:
        other = lle.diagnose(X * scale, d, K=K)
        assert (repr(other), other._repr_html_()) == (repr(report), report._repr_html_())


def test_sound_is_seldom_bad_over_a_wide_family():
    errors = {"sound": [], "doubtful": [], "refused": []}
    for _, report, error in map(verdicts.judged, range(50_000, 50_300)):
        errors[report.verdict].append(error)
    sound, doubtful = np.array(errors["sound"]), np.array(errors["doubtful"])
    assert len(sound) > 40 and np.mean(sound > 0.1) <= 0.01
    assert np.mean(doubtful > 0.1) > 0.5 and doubtful.min() < 0.01


@pytest.mark.parametrize("curve", [samples.ring, samples.helix, samples.spiral])
@pytest.mark.parametrize("seed", range(5))
def test_clean_curves_are_sound(curve, seed):
    assert lle.diagnose(curve(samples.arc_lengths(2000, seed)), 1, K=24).verdict == "sound"


T = np.random.default_rng(0).uniform(-1, 1, 1000)
KINKED = {
    "corner": np.c_[T, 3 * np.abs(T)],
    "crossing": np.c_[np.cos(3.1 + 2.5 * T), np.sin(6.2 + 5 * T)],
    "polyline": verdicts.polyline((T + 1) / 2, 0.8),
}


@pytest.mark.parametrize("X", KINKED.values(), ids=KINKED)
def test_a_few_thick_rows_raise_a_doubt_and_are_named(X):
    report = lle.diagnose(X, 1, K=24)
    worst = report.thickness.argmax()
    assert report.verdict == "doubtful" and report.thick_rows[0] == worst
    assert re.search(rf"far from flat at rows? {worst}\b", " ".join(report.advice))


def test_a_parabola_with_long_tails_is_doubtful_whenever_it_is_bad():
    verdicts_of_bad = []
    for x in np.random.default_rng(0).normal(size=(10, 1000)):
        report = lle.diagnose(np.c_[x, x**2], 1, K=24)
        if recovery_error(report.Y, 2 * x * np.hypot(1, 2 * x) + np.arcsinh(2 * x)) > 0.1:
            verdicts_of_bad.append(report.verdict)
    assert set(verdicts_of_bad) == {"doubtful"}


@pytest.mark.parametrize("d", [2, 3])
def test_too_large_a_d_is_doubtful_and_the_right_one_is_named(d):
    report = lle.diagnose(samples.helix(np.linspace(0, 1, 1000)), d, K=12)
    assert (report.verdict, report.smaller_d) == ("doubtful", 1)
    assert "Use d = 1." in report.advice[0]


def test_a_noisy_plane_curve_at_d_2_is_doubtful():
    report = lle.diagnose(samples.with_noise(samples.ring(EVEN), 0.005), 2, K=12)
    assert (report.verdict, report.smaller_d) == ("doubtful", 1)


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
def test_measurements_get_advice_that_helps(load):
    X = load().data / load().data.std(axis=0)
    report, plain = lle.diagnose(X, 2, K=12), lle.embed(X, 2, K=12, method="lle").Y
    carriers, advice = report.carrying_rows, " ".join(report.advice)
    assert len(carriers) < 10 and np.sum(report.Y[carriers] ** 2, axis=0).max() >= len(X) / 2
    assert re.search(rf"A few points carry .* rows? {carriers[0]}\b", advice)
    assert 'method="lle"' in advice and trustworthiness(X, plain) > trustworthiness(X, report.Y)


def test_distortion_is_near_the_true_error_and_plain_lle_is_suggested_only_where_it_wins():
    z = samples.arc_lengths(600)
    for X, K, plain_wins in (
        (samples.with_noise(samples.ring(z), 0.005), 20, True),
        (samples.ring(z), 150, False),
    ):
        report, plain = lle.diagnose(X, 1, K=K), lle.embed(X, 1, K=K, method="lle").Y
        error = recovery_error(report.Y, z)
        assert report.distortion == pytest.approx(error, abs=0.03)
        assert report.plain_is_better == plain_wins == (recovery_error(plain, z) < error)


@pytest.mark.parametrize("bend", [1e-3, 0.5])
def test_a_shape_with_a_hole_is_not_taken_for_distorted(bend):
    Z = samples.disc(2500)
    Z = Z[(np.hypot(*Z.T) > 0.6) & (Z[:, 0] < 0.6)]
    report = lle.diagnose(samples.cylinder(bend * Z), 2, K=16)
    assert recovery_error(report.Y, Z) < 0.02
    assert report.verdict == "sound" and not report.plain_is_better


def test_distortion_catches_what_the_hypotheses_miss():
    name, report, error = verdicts.judged(2280)
    assert name == "near-crossing" and error > 0.1 and report.verdict == "doubtful"
    assert "stretches some parts" in report.advice[0]


def test_constant_columns_and_repeats_are_named_with_a_remedy_that_keeps_the_order():
    X = load_digits().data[[*range(300), 7]]
    report = lle.diagnose(X, 2, K=30)
    assert report.constant_columns.tolist() == np.flatnonzero(X.std(axis=0) == 0).tolist()
    assert np.array_equal(X[~report.duplicate], X[:300])
    for phrase in "varies in columns 0, ", "repeated at row 300", "~report.duplicate":
        assert phrase in " ".join(report.advice)


def test_advice_and_refusals_use_the_readers_names_for_rows():
    X, names = np.r_[samples.ring(EVEN), [[0.3, 0]]], [*range(1000, 1200), "<b>last</b>"]
    assert "leaves row <b>last</b> with" in lle.diagnose(X, 1, radius=0.02, row_names=names).refusal
    report = lle.diagnose(X, 1, K=8, row_names=names)
    assert "at row &lt;b&gt;last" in report._repr_html_() and "<b>" not in report._repr_html_()
    with pytest.raises(lle.Refusal, match="each of the 201 rows"):
        lle.diagnose(X, 1, K=8, row_names=names[1:])


def test_an_imbalance_just_below_one_is_not_printed_as_one():
    X = np.r_[samples.cylinder(samples.disc(200)), [[1, 0, 300]]]
    assert "largest α is above 0.999" in repr(lle.diagnose(X, 2, K=12))
