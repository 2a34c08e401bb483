//! Where the elements of an n-dimensional vector lie once it is flat.

/// The distance between neighbours along each dimension.
pub fn strides(sizes: &[u32]) -> Vec<i64> {
    (1..=sizes.len()).map(|inner| sizes[inner..].iter().product::<u32>().into()).collect()
}

/// `first + index · steps` for every index below `sizes`, in row-major order.
pub fn walk(first: i64, sizes: &[u32], steps: &[i64]) -> Vec<i64> {
    sizes.iter().zip(steps).fold(vec![first], |starts, (&size, &step)| {
        starts.into_iter().flat_map(|start| (0..size.into()).map(move |index: i64| start + index * step)).collect()
    })
}

/// For every index below `sizes`, its coordinate along `dimension`.
pub fn coordinates(sizes: &[u32], dimension: usize) -> Vec<i64> {
    walk(0, sizes, &(0..sizes.len()).map(|other| (other == dimension).into()).collect::<Vec<_>>())
}

/// The elements of a vector whose dimensions are taken in `order`.
pub fn transposed(sizes: &[u32], order: &[usize]) -> Vec<i64> {
    let strides = strides(sizes);
    let (sizes, steps): (Vec<_>, Vec<_>) = order.iter().map(|&at| (sizes[at], strides[at])).unzip();
    walk(0, &sizes, &steps)
}

/// The elements of a vector that is stretched along its new and its unit dimensions.
pub fn broadcast(from: &[u32], to: &[u32]) -> Vec<i64> {
    let kept = from.iter().zip(strides(from)).map(|(&size, stride)| if size == 1 { 0 } else { stride });
    walk(0, to, &std::iter::repeat_n(0, to.len() - from.len()).chain(kept).collect::<Vec<_>>())
}

/// The elements of a box of `sizes`, which are the innermost dimensions, at `offsets`, which are the outermost.
pub fn slice(whole: &[u32], offsets: &[i64], sizes: &[u32]) -> Vec<i64> {
    let strides = strides(whole);
    let first = offsets.iter().zip(&strides).map(|(offset, stride)| offset * stride).sum();
    walk(first, sizes, &strides[whole.len() - sizes.len()..])
}

/// For each element, where a permutation has it.
pub fn inverse(permutation: &[i64]) -> Vec<i64> {
    let mut places = vec![0; permutation.len()];
    (0..).zip(permutation).for_each(|(place, &element)| places[element as usize] = place);
    places
}
