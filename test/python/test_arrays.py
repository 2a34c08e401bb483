import array
import ctypes

import genx
import numpy as np
import pytest
from kernels import double, kernel, widen

VIEWS = {
    "whole": lambda a: a[:4, :8].copy(),
    "block": lambda a: a[1:5, 2:10],
    "stepped": lambda a: a[::3, ::2],
    "reversed": lambda a: a[4:0:-1, 8:0:-1],
    "transposed": lambda a: a[:8, :4].T,
}


def numbers(dtype="f4"):
    return np.arange(12 * 16).astype(dtype).reshape(12, 16)


class OnlyDlpack:
    def __init__(self, inner):
        self.__dlpack__ = inner.__dlpack__


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
@pytest.mark.parametrize("wrap", [np.asarray, memoryview, OnlyDlpack])
def test_a_view_is_updated_in_place_and_nothing_beside_it(view, wrap):
    whole, expected = numbers(), numbers()
    given, wanted = view(whole), view(expected)
    wanted *= 2
    double()(wrap(given))
    np.testing.assert_array_equal(given, wanted)
    np.testing.assert_array_equal(whole, expected)


@pytest.mark.parametrize("make", [lambda it: array.array("f", it), lambda it: (ctypes.c_float * 32)(*it)])
def test_buffers_of_the_standard_library(make):
    data = make(range(32))
    double()(data)
    assert list(data) == list(range(0, 64, 2))


def test_a_big_endian_array_keeps_its_order():
    data = numbers(">f4")[:4, :8]
    double()(data)
    np.testing.assert_array_equal(data, 2 * numbers()[:4, :8])


@pytest.mark.parametrize(
    ("name", "element"), [("bfloat16", "bf16"), ("float8_e4m3fn", "f8E4M3FN"), ("float8_e5m2", "f8E5M2")]
)
def test_small_floats_are_told_apart(name, element):
    ml_dtypes = pytest.importorskip("ml_dtypes")
    given, wide = np.linspace(-9, 9, 32).astype(getattr(ml_dtypes, name)).reshape(8, 4).T, np.zeros((4, 8), "f4")
    widen(element)(given, wide, threads=4)
    np.testing.assert_array_equal(wide, given.astype("f4"))
    for other in {"float16", "bfloat16", "float8_e4m3fn", "float8_e5m2", "float8_e4m3fnuz", "int4"} - {name}:
        with pytest.raises(genx.ArgumentError, match=other):
            widen(element)(np.zeros((4, 8), other), wide, threads=4)


def test_bfloat16_is_updated_in_place():
    data = numbers(pytest.importorskip("ml_dtypes").bfloat16)[:4, ::2]
    double("bf16")(data)
    np.testing.assert_array_equal(data.astype("f4"), 2 * numbers()[:4, ::2])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (np.zeros((4, 8)), "need the dtype float32"),
        (np.zeros((8, 4), "f4"), "the shapes differ"),
        (np.zeros((4, 8), object), "Python objects"),
        (np.zeros((4, 8), "M8[s]"), "no kernel has the dtype"),
        (np.broadcast_to(np.float32(1), (1 << 20, 1 << 20)), "the limit is"),
        (np.broadcast_to(np.float32(1), (4, 8)), "read-only"),
        (np.lib.stride_tricks.as_strided(np.ones(16, "f4"), (4, 8), (4, 4)), "its elements overlap"),
        (1.5, "must be a buffer"),
        ([[1.0] * 8] * 4, "pass an array"),
        ("x.npy", "neither a number nor an array"),
        (None, "neither a number nor an array"),
    ],
)
def test_what_does_not_fit_is_refused(given, cause):
    with pytest.raises(genx.ArgumentError, match=f"argument 0 of kernel 'k'.*{cause}"):
        double()(given)


def copy_and_add():
    """b[0] = a[0] + 1, then b[1] = a[0], which sees the first store if the two are one array."""
    return kernel(
        "%a: memref<2xi32>, %b: memref<2xi32>",
        """%c1 = arith.constant 1 : index
        %one = arith.constant 1 : i32
        %before = memref.load %a[%c0] : memref<2xi32>
        %more = arith.addi %before, %one : i32
        memref.store %more, %b[%c0] : memref<2xi32>
        %after = memref.load %a[%c0] : memref<2xi32>
        memref.store %after, %b[%c1] : memref<2xi32>""",
    )


def test_an_array_that_is_passed_twice_is_one_buffer():
    data = np.array([5, 0], "i4")
    copy_and_add()(data, data[:])
    assert data.tolist() == [6, 6]


def test_views_may_interleave_but_not_overlap_what_is_written():
    data = np.array([5, 0, 0, 0], "i4")
    copy_and_add()(data[::2], data[1::2])
    assert data.tolist() == [5, 6, 0, 5]
    with pytest.raises(genx.ArgumentError, match="argument 1 .* overlaps argument 0"):
        copy_and_add()(data[1:3], data[2:])
    assert data.tolist() == [5, 6, 0, 5]


def test_a_read_only_array_can_be_read():
    result = np.zeros(2, "i4")
    copy_and_add()(np.broadcast_to(np.int32(7), 2), result)
    assert result.tolist() == [8, 7]


@pytest.mark.parametrize("wrap", [np.asarray, OnlyDlpack])
def test_an_empty_array_has_its_size(wrap):
    body = "%n = memref.dim %a, %c0 : memref<?xf32>\nmemref.store %n, %size[] : memref<index>"
    size = np.array(9)
    kernel("%a: memref<?xf32>, %size: memref<index>", body)(wrap(np.zeros(0, "f4")), wrap(size))
    assert size == 0
