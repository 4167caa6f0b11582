"""Inputs that trip other LLE libraries, through every public function that takes them."""

import _thread
import re
import signal
import subprocess
import sys
import threading
import tracemalloc
import weakref
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import make_swiss_roll

import lle_helpers as lle
from lle_helpers import samples
from lle_helpers._numerics import factors, progress
from lle_helpers._numerics.inputs import as_matrix
from lle_helpers.recovery import recovery_error

ROLL = make_swiss_roll(2000, random_state=0)[0]
SMALL = np.round(8 * ROLL[:500]) + [80, 0, 90]  # whole numbers that a uint8 holds, with many ties
GRID = np.mgrid[:15, :15].reshape(2, -1).T * 1.0
WIDE = samples.photographs(np.linspace(0, 200, 150), 16)
X_I = np.array([[3, 1, 0], [-2, 4, 1], [1, -5, 0], [-3, -1, 1], [6, 2, 0]])
NOISE = samples.unit_noise(5, 3)

CLOUD_CALLS = {
    "embed": lambda X: lle.embed(X, 2, K=12).Y,
    "plain": lambda X: lle.embed(X, 2, K=12, method="lle").Y,
    "diagnose": lambda X: lle.diagnose(X, 2, K=12).alpha,
}
LOCAL_CALLS = {
    "ldr_weights": lambda X_i: lle.ldr_weights(X_i, 2),
    "lle_weights": lambda X_i: lle.lle_weights(X_i),
    "perturb": lambda X_i: lle.perturb(X_i, NOISE, 1e-3, 2).w_tilde,
    "worst_direction": lambda X_i: lle.worst_direction(X_i, 2),
}
CALLS = CLOUD_CALLS | LOCAL_CALLS


def refused(X, d, match, methods=("ldr", "lle"), **rule):
    """`embed` raises, and `diagnose` describes the same fault with finite numbers."""
    for method in methods:
        with pytest.raises(ValueError, match=match) as caught:
            lle.embed(X, d, method=method, **rule)
    report = lle.diagnose(X, d, **rule)
    assert (report.verdict, report.refusal) == ("refused", str(caught.value))
    assert np.isfinite([report.alpha, report.thickness, report.noise_tolerance]).all()
    assert "nan" not in repr(report)
    return report


@pytest.mark.parametrize("X, d", [(ROLL, 2), (WIDE, 1)])
@pytest.mark.parametrize("method", ["ldr", "lle"])
def test_a_row_that_occurs_twice_embeds(X, d, method):
    X = np.r_[X, X[[7]]]
    result = lle.embed(X, d, K=12, method=method)
    assert not result.W.diagonal().any() and result.W[7, -1] and result.W[-1, 7]
    assert result.Y[7] == pytest.approx(result.Y[-1], abs=1e-3)
    assert np.flatnonzero(lle.diagnose(X, d, K=12).duplicate).tolist() == [len(X) - 1]


@pytest.mark.parametrize("X", [ROLL, WIDE])
@pytest.mark.parametrize("copies", [11, 12, 50, 3000])
def test_too_many_copies_of_a_row(X, copies):
    refused(np.r_[X, X[[0] * copies]], 2, r"rows 0, .*duplicate", K=12)


@pytest.mark.parametrize("D", [3, 200])
@pytest.mark.parametrize("rule", [{"K": 5}, {"radius": 1.0}])
def test_all_rows_equal(D, rule):
    refused(np.full((60, D), 2.5), 2, r"rows 0, 1.*duplicate", **rule)


@pytest.mark.parametrize("name", LOCAL_CALLS)
def test_a_neighbourhood_of_copies(name):
    with pytest.raises(ValueError, match="duplicate"):
        LOCAL_CALLS[name](np.zeros((5, 3)))


def test_two_clusters():
    X = np.r_[ROLL[:300], ROLL[:200] + 1e4]
    assert refused(X, 2, r"2 pieces, of sizes 300, 200.*K = 200 .*each piece", K=12).least_K == 200
    report = refused(X, 2, r"2 pieces.*radius = ", radius=12)
    assert len(lle.diagnose(X, 2, radius=report.least_radius).pieces) == 1
    assert len(lle.diagnose(X, 2, radius=0.98 * report.least_radius).pieces) == 2


def test_closed_groups_are_refused_with_the_least_K():
    connected = 0
    for seed in range(4):
        X = make_swiss_roll(2000, random_state=seed)[0]
        if len(lle.diagnose(X, 2, K=5).closed_groups) > 1:
            report = refused(X, 2, r"(closed groups|pieces).*Use K = \d+", K=5)
            connected += len(report.pieces) == 1
            assert len(lle.diagnose(X, 2, K=report.least_K - 1).closed_groups) > 1
            assert lle.embed(X, 2, K=report.least_K).eigenvalues[0] > 1e-26
    assert connected


@pytest.mark.parametrize("K", [6, 8, 12])
@pytest.mark.parametrize("D", [2, 3, 200])
@pytest.mark.parametrize("offset", [0, 1e5])
@pytest.mark.parametrize("Z", [GRID, np.arange(90.0)[:, None]], ids=["grid", "line"])
def test_flat_data_give_an_affine_image(Z, offset, D, K):
    d = Z.shape[1]
    X = Z @ np.linalg.qr(np.random.default_rng(0).normal(size=(D, d)))[0].T + offset
    for Y in lle.embed(X, d, K=K).Y, lle.diagnose(X, d, K=K).Y:
        assert recovery_error(Y, Z) < 1e-8 and np.abs(Y.mean(axis=0)).max() < 1e-9
    assert lle.diagnose(X, d, K=K).verdict == "sound"


def read_only(X):
    X = X.astype(float)
    X.flags.writeable = False
    return X


FORMS = {
    "int": lambda X: X.astype(int),
    "uint8": lambda X: X.astype(np.uint8),
    "float32": lambda X: X.astype(np.float32),
    "big-endian": lambda X: X.astype(">f8"),
    "object": lambda X: X.astype(object),
    "list": lambda X: X.tolist(),
    "DataFrame": lambda X: pd.DataFrame(X),
    "nullable": lambda X: pd.DataFrame(X).astype("Float64"),
    "read-only": read_only,
    "Fortran": lambda X: np.asfortranarray(X, float),
    "strided": lambda X: np.repeat(X * 1.0, 2, axis=1)[:, ::2],
}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("form", FORMS)
def test_any_array_is_as_float64_and_untouched(name, form):
    X = SMALL if name in CLOUD_CALLS else np.abs(X_I)
    given = FORMS[form](X)
    assert np.array_equal(CALLS[name](given), CALLS[name](X * 1.0))
    assert np.array_equal(np.asarray(given), X)


SHAPES = {
    "roll": (ROLL[:800], 2, 12),
    "ties": (np.unique(SMALL, axis=0), 2, 12),
    "flat grid": (GRID, 2, 6),
    "curved grid": (samples.cylinder(GRID / 8), 2, 10),
    "even ring": (samples.ring(np.linspace(0, 1, 60)), 1, 5),
    "closed ring": (samples.ring(np.arange(60) / 60, 1), 2, 4),
    "wide": (WIDE, 1, 6),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("method", ["ldr", "lle"])
def test_units_origin_and_order_do_not_matter(shape, method):
    X, d, K = SHAPES[shape]
    Y = lle.embed(X, d, K=K, method=method).Y
    assert np.array_equal(Y, lle.embed(X, d, K=K, method=method).Y)
    huge = 1.7e308 / max(np.abs(X).max(), 1)
    variants = [X * scale for scale in (1e-300, 1e-20, 0.1, 1e20, 1e160, huge)]
    for other in [*variants, X + 1e5, np.c_[X, np.full(len(X), 1e300)]]:
        assert np.abs(lle.embed(other, d, K=K, method=method).Y - Y).max() < 1e-5
    order = np.random.default_rng(0).permutation(len(X))
    assert np.abs(lle.embed(X[order], d, K=K, method=method).Y - Y[order]).max() < 1e-5


@pytest.mark.parametrize("scale", [5e-324, 1e-200, 0.1, 1e200])
def test_radius_and_tolerance_follow_the_units(scale):
    assert lle.embed(GRID * scale, 2, radius=2 * scale).W.nnz == lle.embed(GRID, 2, radius=2).W.nnz
    base, scaled = (lle.diagnose(GRID * s, 2, K=8).noise_tolerance for s in (1, scale))
    assert scaled == pytest.approx(base * scale, rel=1e-6, abs=5e-324)


@pytest.mark.parametrize("scale", [1e-310, 1e-160, 1e160, 2.5e307])
def test_one_neighbourhood_in_any_units(scale):
    for name in ("ldr_weights", "lle_weights", "worst_direction"):
        assert CALLS[name](X_I * scale) == pytest.approx(CALLS[name](X_I), abs=1e-6)
    base, scaled = (lle.perturb(X_I * s, NOISE, 0.01 * s, 2) for s in (1, scale))
    assert (scaled.change, scaled.sharp_bound) == pytest.approx((base.change, base.sharp_bound))


def test_wide_data_far_from_the_origin():
    pixels = np.round(WIDE * 255)
    assert (
        pytest.approx(lle.embed(pixels, 1, K=6).Y, abs=1e-6) == lle.embed(pixels + 1e12, 1, K=6).Y
    )


@pytest.mark.parametrize("d", [1, 2, 3])
@pytest.mark.parametrize("D", [3, 200])
def test_the_smallest_legal_n(d, D):
    X = np.random.default_rng(d).normal(size=(d + 2, D))
    result = lle.embed(X, d, K=d + 1)
    values = np.linalg.svd(np.eye(d + 2) - result.W.toarray(), compute_uv=False)
    assert result.eigenvalues == pytest.approx(values[::-1][1:-1] ** 2)
    assert pytest.approx((d + 2) * np.eye(d)) == result.Y.T @ result.Y
    assert lle.diagnose(X, d, K=d + 1).eigenvalues == pytest.approx(values[::-1][1:] ** 2)
    with pytest.raises(ValueError, match=f"at least {d + 2}"):
        lle.embed(X[1:], d, K=d)


def spoiled(value, dtype=float):
    X = X_I.astype(dtype)
    X[3, 1] = X[4, 0] = value
    return X


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize(
    "X, message",
    [
        (spoiled(np.nan), "NaN.*row 3"),
        (spoiled(-np.inf), "infinity.*row 3"),
        (spoiled(10**400, object), "too large"),
        (np.ma.masked_equal(spoiled(9), 9), "masked.*row 3"),
        (spoiled("n/a", object), "text.*row 3"),
        ([[1, 2], [3, 4], [5, "six"]], "text.*row 2"),
        (spoiled(None, object), "None.*row 3"),
        (X_I.astype(str), "text"),
        (spoiled(1j, complex), "complex.*row 3"),
        (np.arange(9.0), "1-D"),
        (np.empty((0, 3)), "empty"),
        ([], "empty"),
        ([[1, 2], [3]], "unequal"),
        (sparse.eye_array(9), "toarray"),
        (list(np.ma.masked_equal(spoiled(9), 9)), "masked.*row 3"),
        ("points.csv", "file's name.*read_csv"),
        (Path("points.csv"), "file's name.*read_csv"),
    ],
)
def test_malformed_points(name, X, message):
    with pytest.raises(ValueError, match=message):
        CALLS[name](X)


@pytest.mark.parametrize("function", [lle.embed, lle.diagnose])
@pytest.mark.parametrize(
    "d, rule, message",
    [
        (2, {"K": 2}, "K must .* 3 to 499"),
        (2, {"K": 500}, "K must .* 3 to 499"),
        (2, {"K": 6.5}, "K must be an integer"),
        (4, {"K": 9}, "d must .* 1 to 3"),
        (0, {"K": 9}, "d must .* 1 to 3"),
        (True, {"K": 9}, "d must"),
        (2, {}, "exactly one"),
        (2, {"K": 9, "radius": 1}, "exactly one"),
        (2, {"radius": 0}, "radius must .* above 0"),
        (2, {"radius": np.nan}, "radius must"),
    ],
)
def test_bad_arguments(function, d, rule, message):
    with pytest.raises(ValueError, match=message):
        function(SMALL, d, **rule)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: lle.embed(SMALL, 2, K=9, method="ltsa"), 'method must be "ldr" or "lle"'),
        (lambda: lle.embed(SMALL, 2, K=9, method="lle", reg=-1), "reg must .* 0 or more"),
        (lambda: lle.embed(SMALL, 2, K=9, reg=0.1), "reg has no effect"),
        (lambda: lle.lle_weights(X_I, -1), "reg must"),
        (lambda: lle.ldr_weights(X_I[:2], 2), "K ≥ 3"),
        (lambda: lle.ldr_weights(X_I, 4), "d must"),
        (lambda: lle.perturb(X_I, NOISE[1:], 0.1, 2), "E must have the shape"),
        (lambda: lle.perturb(X_I, NOISE, -0.1, 2), "eps must"),
        (lambda: lle.perturb(X_I, -X_I, 1, 2), "Lower eps"),
        (lambda: lle.worst_direction([[1, 0], [-1, 0], [0, 1], [0, -1]], 1), "no direction"),
    ],
)
def test_other_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    "X, d, radius", [(ROLL, 2, 0.8), (WIDE, 1, 1e-3), (ROLL * 1e-90, 2, 1e-99)]
)
def test_a_small_radius_names_one_that_works(X, d, radius):
    report = refused(X, d, r"leaves rows? \d.*Use radius = ", radius=radius)
    assert float(re.search(r"radius = (\S+)", report.refusal)[1]) == report.least_radius
    assert lle.embed(X, d, radius=report.least_radius, method="lle").Y.shape == (len(X), d)
    assert lle.diagnose(X, d, radius=0.98 * report.least_radius).verdict == "refused"


@pytest.mark.parametrize("name", ["ldr_weights", "perturb", "worst_direction"])
@pytest.mark.parametrize("wobble", [0, 1e-9])
def test_neighbours_on_a_hyperplane_that_misses_the_point(name, wobble):
    with pytest.raises(ValueError, match="α = 1"):
        CALLS[name](np.c_[np.arange(5), np.ones(5), np.zeros(5)] + wobble * NOISE)


def test_a_point_beside_a_straight_edge_of_a_cloud():
    X = np.r_[GRID, [[7, -40]]]
    assert np.flatnonzero(~refused(X, 2, "row 225: α = 1", ["ldr"], K=8).a2).tolist() == [225]


@pytest.mark.parametrize("X, d", [(ROLL, 2), (WIDE, 1)])
@pytest.mark.parametrize("sentinel", [1e20, 1e300])
@pytest.mark.parametrize("method", ["ldr", "lle"])
def test_a_sentinel_value_is_named(X, d, sentinel, method):
    X = X.copy()
    X[40, 1] = sentinel
    with pytest.raises(ValueError, match="row 40"):
        lle.embed(X, d, K=12, method=method)


@pytest.mark.parametrize(
    "truth, message",
    [(np.ma.masked_equal([1, 2, 9], 9), "masked.*row 2"), ([[1, 2], [3]], "unequal")],
)
def test_a_single_column_is_checked_like_a_table(truth, message):
    assert as_matrix([1, 2, 3], "truth", allow_column=True).tolist() == [[1], [2], [3]]
    with pytest.raises(lle.Refusal, match=message):
        as_matrix(truth, "truth", allow_column=True)


def peak_bytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("function", [lle.embed, lle.diagnose])
def test_wide_data_take_memory_in_proportion_to_their_size(function):
    X = np.sin(np.outer(np.linspace(0, 1, 2000), np.linspace(1, 9, 4096)))
    assert peak_bytes(lambda: function(X, 1, K=50)) < X.nbytes


@pytest.mark.parametrize("function", [lle.embed, lle.diagnose])
@pytest.mark.parametrize(
    "X, rule",
    [
        (np.broadcast_to(np.uint8(1), (10**7, 3)), {"K": 12}),
        (np.broadcast_to(np.uint8(1), (10**6, 1000)), {"K": 12}),
        (np.broadcast_to(np.uint8(1), (10**6, 300)), {"K": 12}),
        (samples.swiss_roll(100_000)[0], {"K": 5000}),
        (np.broadcast_to(np.uint8(1), (70_000, 3072)), {"K": 500}),
        (samples.swiss_roll(100_000)[0], {"radius": 30}),
        (np.random.default_rng(0).random((20_000, 30)), {"radius": 30}),
    ],
)
def test_past_a_limit_is_refused_before_memory_is_taken(function, X, rule):
    def call():
        with pytest.raises(ValueError, match="limit"):
            function(X, 2, **rule)

    assert peak_bytes(call) < 100e6


def test_a_factor_that_would_be_dense_is_refused(monkeypatch):
    monkeypatch.setattr(factors, "MAX_WIDTH", 500)
    monkeypatch.setattr(factors, "MAX_DENSE", 1000)
    X = np.random.default_rng(0).normal(size=(2000, 12))
    refused(X, 2, "too little low-dimensional structure", ["ldr"], K=12)
    assert lle.embed(ROLL, 2, K=12).Y.shape == (2000, 2)


@pytest.fixture
def interruptible():
    """A shell's background job starts with Ctrl-C ignored, unlike a terminal or a kernel."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


def test_a_long_run_shows_progress_and_can_be_interrupted(interruptible, monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.2)
    release, stopped = threading.Event(), threading.Event()

    def work():
        progress.report("factoring", 1, 4)
        threading.Timer(0.7, _thread.interrupt_main).start()
        release.wait(20)  # stands for a library call that takes no interrupts
        try:
            progress.report("refining")
        except KeyboardInterrupt:
            stopped.set()

    with pytest.raises(KeyboardInterrupt):
        progress.watched(work, large=True)
    release.set()
    assert stopped.wait(20)
    assert "factoring (25%)" in capsys.readouterr().err


def test_an_interrupted_run_frees_its_work_on_its_own_thread(interruptible):
    release, freed, threads = threading.Event(), threading.Event(), []

    def work():
        factor = np.ones(3)  # stands for SuperLU's, which leaks if another thread frees it
        threads.append(threading.current_thread())
        weakref.finalize(factor, lambda: (threads.append(threading.current_thread()), freed.set()))
        _thread.interrupt_main()
        release.wait(20)
        progress.report("refining")

    with pytest.raises(KeyboardInterrupt) as kept:  # as a notebook keeps its last traceback
        progress.watched(work, large=True)
    release.set()
    assert freed.wait(20) and threads[0] is threads[1] and kept.traceback


@pytest.mark.parametrize("function", [lle.embed, lle.diagnose])
@pytest.mark.parametrize("n, platform", [(2000, sys.platform), (6000, "emscripten")])
def test_no_thread_starts_for_a_small_call_or_in_a_browser(function, n, platform, monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", Mock(side_effect=RuntimeError))
    monkeypatch.setattr(progress, "sys", Mock(platform=platform))
    assert function(samples.swiss_roll(n)[0], 2, K=12).Y.shape == (n, 2)


@pytest.mark.parametrize("function", [lle.embed, lle.diagnose])
@pytest.mark.parametrize(
    "failure", [MemoryError(), RuntimeError("SUPERLU_MALLOC fails for buf in intCalloc()")]
)
def test_a_factor_that_runs_out_of_memory_says_so_at_once(function, failure, monkeypatch):
    monkeypatch.setattr(factors, "splu", splu := Mock(side_effect=failure))
    with pytest.raises(MemoryError, match="not enough memory.*subsample"):
        function(ROLL, 2, K=12)
    assert splu.call_count == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce this cap")
def test_a_cap_on_memory_gives_an_error_that_names_a_remedy():
    code = """
import resource, numpy as np, psutil, lle_helpers as lle
cap = psutil.Process().memory_info().vms + 2**29
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
lle.embed(np.broadcast_to(np.uint8(1), (70_000, 3072)), 2, K=12)
"""
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert re.search(r"MemoryError: There is not enough memory.*subsample.*\n$", error)
