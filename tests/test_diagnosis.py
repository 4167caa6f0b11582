"""`diagnose` against independent SVDs, true recovery errors, and its own printed forms."""

import re
from functools import cache
from html import unescape
from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import lle_helpers as lle
from lle_helpers import samples
from lle_helpers.recovery import recovery_error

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
    np.testing.assert_allclose(report.Y, embedding.Y, atol=1e-4)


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


def shapes(family, seed):
    if family == "curves":
        z = samples.arc_lengths(400, seed)
        return [(curve(z), z, 1) for curve in (samples.ring, samples.helix, samples.spiral)]
    Z = samples.disc(500, seed)
    rolled = (*samples.swiss_roll(800, seed), 2)
    return [(samples.cylinder(Z), Z, 2), (samples.fishbowl(Z), Z, 2), rolled]


@cache
def errors_by_verdict(family):
    errors = {"sound": [], "doubtful": []}
    for seed in range(15 if family == "curves" else 8):
        for (X, Z, d), eps, K in product(shapes(family, seed), (0, 0.003, 0.03), (8, 12, 24)):
            noisy = samples.with_noise(X, eps * X.var(axis=0).mean() ** 0.5, seed)
            report = lle.diagnose(noisy, d, K=K)
            if report.Y is not None:
                errors[report.verdict].append(recovery_error(report.Y, Z))
    return np.array(errors["sound"]), np.array(errors["doubtful"])


@pytest.mark.parametrize("family", ["curves", "surfaces"])
def test_sound_is_good_and_doubtful_is_often_bad(family):
    sound, doubtful = errors_by_verdict(family)
    assert min(len(sound), len(doubtful)) > 30
    assert np.median(sound) < 0.02 and sound.max() < 0.1
    assert np.mean(doubtful > 0.1) > 0.4


def test_doubtful_can_be_good():
    assert errors_by_verdict("curves")[1].min() < 0.01


def test_an_imbalance_just_below_one_is_not_printed_as_one():
    X = np.r_[samples.cylinder(samples.disc(200)), [[1, 0, 300]]]
    assert "largest α is above 0.999" in repr(lle.diagnose(X, 2, K=12))
