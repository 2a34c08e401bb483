"""Arguments other than a memref's array."""

import math

import genx
import ml_dtypes
import numpy as np
import pytest
from kernels import kernel, spirv_of_opencl


def stored(ty, given, dtype, lanes=()):
    result = np.zeros(lanes, dtype)
    kernel(f"%x: {ty}, %out: memref<{ty}>", f"memref.store %x, %out[] : memref<{ty}>")(given, result)
    return result.tolist()


@pytest.mark.parametrize(
    ("ty", "given", "dtype", "expected"),
    [
        ("i1", True, "?", True),
        ("i8", -128, "i1", -128),
        ("i8", 255, "u1", 255),
        ("i32", np.int64(-7), "i4", -7),
        ("i32", np.array(3, "i4"), "i4", 3),
        ("i64", 2**64 - 1, "u8", 2**64 - 1),
        ("index", np.array(12), "i8", 12),
        ("f16", 0.1, "f2", float(np.float16(0.1))),
        ("bf16", ml_dtypes.bfloat16(1.5), ml_dtypes.bfloat16, 1.5),
        ("f32", 3, "f4", 3.0),
        ("f32", -math.inf, "f4", -math.inf),
        ("f64", 0.1, "f8", 0.1),
        ("complex<f32>", 1 - 2j, "c8", 1 - 2j),
    ],
)
def test_a_number_takes_the_declared_type(ty, given, dtype, expected):
    assert stored(ty, given, dtype) == expected


@pytest.mark.parametrize("given", [[1, -2, 3, 4], (1, -2, np.int8(3), 4), np.array([1, -2, 3, 4], "i2")])
def test_a_vector_is_a_sequence(given):
    assert stored("vector<4xi16>", given, "i2", 4) == [1, -2, 3, 4]


@pytest.mark.parametrize(
    ("ty", "given", "cause"),
    [
        ("i8", 256, "cannot hold 256"),
        ("i32", 2.5, "cannot hold 2.5"),
        ("i64", 10**40, "cannot hold 1000"),
        ("f16", 1e6, "cannot hold 1000000"),
        ("f64", 10**400, "cannot hold 1000"),
        ("f32", [1, 2], "not 2 numbers"),
        ("f32", [], "not 0 numbers"),
        ("i32", np.zeros(4, "i4"), "not an array"),
        ("f32", np.array(1, "i4"), "not an array of int32"),
        ("f32", genx.SharedMemory(4), "not 4 bytes of shared"),
    ],
)
def test_a_value_that_would_change_is_refused(ty, given, cause):
    with pytest.raises(TypeError, match=f"argument 0 of kernel 'k' must be a value of type {ty}, .*{cause}"):
        stored(ty, given, "f4")


def test_a_wrong_count_lists_the_arguments():
    with pytest.raises(TypeError, match="takes 2 arguments, not 1\n  a value of type f32\n  a buffer"):
        kernel("%x: f32, %out: memref<f32>", "")(np.zeros((), "f4"))


@pytest.fixture(scope="module")
def opencl(tmp_path_factory):
    text = """
    typedef struct { char tag; float scale; } Setting;
    kernel void reverse(global float *data, local float *tile, Setting setting) {
      int id = get_local_id(0);
      tile[id] = data[id];
      barrier(CLK_LOCAL_MEM_FENCE);
      data[id] = tile[31 - id] * setting.scale + setting.tag;
    }
    kernel void corner(read_only image2d_t image, global float4 *out) { *out = read_imagef(image, (int2)(2, 1)); }
    """
    return genx.compile(spirv_of_opencl(text, tmp_path_factory.mktemp("cl")), device="pvc", xegpu_op_level="lane")


SETTING = np.array((1, 2.0), np.dtype([("tag", "i1"), ("scale", "f4")], align=True))


@pytest.mark.parametrize("setting", [SETTING, SETTING[()]])
def test_shared_memory_and_a_struct(opencl, setting):
    data = np.arange(32, dtype="f4")
    opencl.run("reverse", data, genx.SharedMemory(128), setting, threads=32)
    assert data.tolist() == [2 * x + 1 for x in reversed(range(32))]


@pytest.mark.parametrize("dtype", ["f8", "i4"])
def test_a_pointer_of_spirv_has_a_type(opencl, dtype):
    with pytest.raises(genx.ArgumentError, match="must be an array of float32, not an array of"):
        opencl.run("reverse", np.zeros(32, dtype), genx.SharedMemory(128), SETTING, threads=32)


def test_an_image_of_normalized_integers(opencl):
    pixels, corner = np.arange(2 * 3 * 4, dtype="u1").reshape(2, 3, 4), np.zeros(4, "f4")
    opencl.run("corner", genx.Image(pixels, normalized=True), corner)
    np.testing.assert_allclose(corner, pixels[1, 2] / 255, rtol=1e-6)
