//! The ops of `GenxMatrices.td`.

use genx_diagnostics::{Checked, require};

use super::{check_address, check_element_bytes, check_shape, check_writable};
use crate::{
    Product, Shape, Space, View, Window, genx,
    ir::{Op, Value},
};

pub fn verify(op: Op) -> Checked {
    match op.view() {
        View::Matmul(matmul) => check_matmul(matmul, op.result().shape()),
        View::LoadWindow(load) => check_window(load.window, load.base, Some(op.result())),
        View::StoreWindow(store) => {
            check_writable(store.window.space)?;
            check_window(store.window, store.base, Some(store.value))
        }
        View::PrefetchWindow(prefetch) => check_window(prefetch.window, prefetch.base, None),
        View::Prefetch(prefetch) => check_address(Space::Global, prefetch.address),
        _ => Ok(()),
    }
}

fn check_matmul(genx::Matmul { product, a, b, accumulator }: genx::Matmul, result: Shape) -> Checked {
    let Product { rows, inner, columns } = product;
    check_matrix("A", a.shape(), rows, inner)?;
    check_matrix("B", b.shape(), inner, columns)?;
    check_matrix("a result", result, rows, columns)?;
    for factor in [a, b].map(|factor| factor.shape().element) {
        require!(factor.is_float() == result.element.is_float(), "cannot sum {factor} in {}", result.element);
    }
    check_shape("an accumulator", accumulator, result)
}

fn check_window(
    Window { space, element_bytes, rows, columns, .. }: Window,
    base: Value,
    data: Option<Value>,
) -> Checked {
    check_element_bytes(element_bytes)?;
    require!((1..=1 << 20).contains(&(u64::from(rows) * u64::from(columns))), "needs 1 to 2^20 elements");
    if let Some(shape) = data.map(Value::shape) {
        require!(shape.element.bytes() == element_bytes, "needs elements of {element_bytes} bytes");
        check_matrix("data", shape, rows, columns)?;
    }
    check_address(space, base)
}

fn check_matrix(name: &str, shape: Shape, rows: u32, columns: u32) -> Checked {
    require!(rows.checked_mul(columns) == Some(shape.lanes), "needs {name} of {rows} by {columns} lanes, not {shape}");
    Ok(())
}
