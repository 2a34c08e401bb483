import genx
import pytest
import torch
from kernels import double


@pytest.mark.parametrize(
    ("dtype", "element"), [(torch.float32, "f32"), (torch.float16, "f16"), (torch.bfloat16, "bf16")]
)
def test_a_strided_tensor_is_updated_in_place(dtype, element):
    whole = torch.arange(81).to(dtype).reshape(9, 9)
    expected = whole.clone()
    expected[1:, 1::2] *= 2
    double(element)(whole[1:, 1::2].t())
    assert torch.equal(whole, expected)


@pytest.mark.parametrize(
    ("tensor", "cause"),
    [
        (torch.ones(4, 8, dtype=torch.bfloat16), "not an array of bfloat16"),
        (torch.ones(4, 8, dtype=torch.float16, requires_grad=True), "detach"),
        (torch.ones(4, 8, dtype=torch.complex64).conj().imag, "resolve_neg"),
        (torch.ones(8, dtype=torch.float16).expand(4, 8), "its elements overlap"),
        (torch.ones(4, 8, dtype=torch.float16, device="meta"), "argument 0"),
    ],
)
def test_what_does_not_fit_is_refused(tensor, cause):
    with pytest.raises(genx.ArgumentError, match=cause):
        double("f16")(tensor)
