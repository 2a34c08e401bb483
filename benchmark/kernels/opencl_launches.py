"""The algorithms of the kernels in OpenCL C. Their groups count work-items."""

import numpy as np
from launches import Launch, Output, Rng, f32, f64, kernel


def i32(values: np.ndarray) -> np.ndarray:
    return values.astype(np.int32)


def along_x(work_items: int, group: int, args: dict[str, object]) -> Launch:
    return Launch("opencl", (-(-work_items // group), 1, 1), (group, 1, 1), args)


@kernel
def cl_gemm(rng: Rng) -> Launch:
    rows, columns, inner = 14, 120, 64
    a, b, c = (f32(rng.normal(size=size)) for size in ((rows, inner), (inner, columns), (rows, columns)))
    result = Output(f32(1.5 * f64(a) @ b + 0.5 * c), 1e-4, 1e-4, before=c)
    sizes = {"rows": rows, "columns": columns, "inner": inner}
    return Launch("opencl", (4, 2, 1), (32, 8, 1), {"a": a, "b": b, "c": result, "alpha": 1.5, "beta": 0.5, **sizes})


@kernel
def cl_gesummv(rng: Rng) -> Launch:
    n = 120
    (a, b), x = f32(rng.normal(size=(2, n, n))), f32(rng.normal(size=n))
    y = Output(f32((1.5 * f64(a) + 0.5 * b) @ x), 1e-4, 1e-4)
    return along_x(n, 64, {"a": a, "b": b, "x": x, "y": y, "alpha": 1.5, "beta": 0.5, "n": n})


@kernel
def cl_jacobi(rng: Rng) -> Launch:
    grid = f32(rng.normal(size=(16, 512)))
    swept, g = np.full(grid.shape, 77.0), f64(grid)
    swept[1:-1, 1:-1] = 0.2 * (g[1:-1, 1:-1] + g[1:-1, :-2] + g[1:-1, 2:] + g[2:, 1:-1] + g[:-2, 1:-1])
    args = {"from": grid, "to": Output(f32(swept), 1e-5, 1e-6), "rows": 16, "columns": 512}
    return Launch("opencl", (16, 2, 1), (32, 8, 1), args)


@kernel
def cl_covariance(rng: Rng) -> Launch:
    data = f32(rng.normal(size=(24, 90)))
    covariance = Output(f32(f64(data).T @ data), 1e-4, 1e-4)
    return along_x(90, 32, {"data": data, "covariance": covariance, "columns": 90, "samples": 24})


@kernel
def cl_tiled_matmul(rng: Rng) -> Launch:
    a, b = f32(rng.normal(size=(2, 64, 64)))
    return Launch("opencl", (4, 4, 1), (16, 16, 1), {"a": a, "b": b, "c": Output(f32(f64(a) @ b), 1e-4, 1e-4), "n": 64})


@kernel
def cl_heat(rng: Rng) -> Launch:
    n = 56
    power, before = f32(rng.uniform(0, 1, (2, n, n)))
    heat = f64(before)
    for _ in range(2):
        h = np.pad(heat, 1)
        heat = heat + 0.125 * (h[:-2, 1:-1] + h[2:, 1:-1] + h[1:-1, :-2] + h[1:-1, 2:] - 4 * heat) + 0.25 * power
    after = Output(f32(heat), 1e-5, 1e-6)
    args = {"power": power, "before": before, "after": after, "n": n, "flow": 0.125, "gain": 0.25}
    return Launch("opencl", (5, 5, 1), (16, 16, 1), args)


@kernel
def cl_kmeans(rng: Rng) -> Launch:
    count, clusters, features = 500, 5, 18
    points, centres = f32(rng.normal(size=(features, count))), f32(rng.normal(size=(clusters, features)))
    nearest = Output(i32(((f64(points) - centres[:, :, None]) ** 2).sum(1).argmin(0)))
    sizes = {"count": count, "clusters": clusters, "features": features}
    return along_x(count, 256, {"points": points, "centres": centres, "nearest": nearest, **sizes})


@kernel
def cl_bfs(rng: Rng) -> Launch:
    count = 1000
    degrees = rng.integers(1, 12, count)
    firsts, edges = np.cumsum(degrees) - degrees, rng.integers(0, count, degrees.sum())
    before = i32(rng.choice([-1, 1, 2], count, p=[0.7, 0.2, 0.1]))
    frontier = (before == 2).astype(np.int8)
    is_reached = (before < 0) & (np.add.reduceat(frontier[edges], firsts) > 0)
    graph = {"nodes": i32(np.stack([firsts, degrees], 1)), "edges": i32(edges), "frontier": frontier}
    depth = Output(i32(np.where(is_reached, 3, before)), before=before)
    return along_x(count, 256, {**graph, "depth": depth, "level": 3, "count": count})


@kernel
def cl_nearest(rng: Rng) -> Launch:
    count = 2000
    places = f32(rng.uniform(-90, 90, (count, 2)))
    distances = Output(f32(np.hypot(*(f64(places) - [30, 60]).T)), 1e-5, 1e-5)
    return along_x(
        count, 256, {"places": places, "distances": distances, "count": count, "latitude": 30.0, "longitude": 60.0}
    )


@kernel
def cl_alignment(rng: Rng) -> Launch:
    pairs, length, gap = 4, 32, 3
    similarity = i32(rng.integers(-4, 6, (pairs, length, length)))
    table = np.zeros((pairs, length + 1, length + 1), np.int32)
    table[:, 0, :] = table[:, :, 0] = -gap * np.arange(length + 1)
    for i, j in np.ndindex(length, length):
        with_gap = np.maximum(table[:, i + 1, j], table[:, i, j + 1]) - gap
        table[:, i + 1, j + 1] = np.maximum(table[:, i, j] + similarity[:, i, j], with_gap)
    return along_x(pairs * length, length, {"similarity": similarity, "scores": Output(table[:, 1:, 1:]), "gap": gap})


@kernel
def cl_diffusion(rng: Rng) -> Launch:
    image, noise = f32(rng.uniform(1, 2, (40, 50))), 0.0625
    padded = np.pad(f64(image), 1, mode="edge")
    slopes = np.stack([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]]) / image - 1
    laplacian = slopes.sum(0)
    variation = (0.5 * (slopes**2).sum(0) - laplacian**2 / 16) / (1 + laplacian / 4) ** 2
    coefficients = Output(f32(np.clip(1 / (1 + (variation - noise) / (noise * (1 + noise))), 0, 1)), 1e-4, 1e-5)
    return along_x(
        image.size, 256, {"image": image, "coefficients": coefficients, "rows": 40, "columns": 50, "noise": noise}
    )


@kernel
def cl_tree_sum(rng: Rng) -> Launch:
    n = 4000
    x, y = f32(rng.normal(size=(2, n)))
    sums = np.pad(f64(x) * y, (0, 4096 - n)).reshape(-1, 2, 256).sum((0, 2))
    return along_x(512, 256, {"x": x, "y": y, "sums": Output(f32(sums), 1e-4, 1e-4), "n": n})


@kernel
def cl_spmv(rng: Rng) -> Launch:
    rows = 500
    starts = np.concatenate([[0], np.cumsum(rng.integers(1, 20, rows))])
    columns, values = rng.integers(0, rows, starts[-1]), f32(rng.normal(size=starts[-1]))
    x = f32(rng.normal(size=rows))
    y = Output(f32(np.add.reduceat(f64(values) * x[columns], starts[:-1])), 1e-4, 1e-4)
    matrix = {"starts": i32(starts), "columns": i32(columns), "values": values}
    return along_x(rows, 128, {**matrix, "x": x, "y": y, "rows": rows})


@kernel
def cl_histogram(rng: Rng) -> Launch:
    pixels = rng.integers(0, 256, (4000, 4), np.uint8)
    total = Output(np.bincount(pixels.ravel(), minlength=256).astype(np.uint32), before=np.zeros(256, np.uint32))
    return along_x(512, 128, {"pixels": pixels, "total": total, "count": len(pixels)})


@kernel
def cl_particles(rng: Rng) -> Launch:
    count, cutoff, decay = 128, 0.51, 0.5
    particles = f32(rng.uniform(0, 2, (count, 4)))
    apart = f64(particles[:, None, :3]) - particles[None, :, :3]
    square = (apart**2).sum(2, keepdims=True)
    potential = np.where(square < cutoff, particles[None, :, 3:] * np.exp(-decay * square), 0)
    forces = Output(f32(np.concatenate([2 * decay * potential * apart, potential], 2).sum(1)), 1e-4, 1e-4)
    return along_x(
        count, 64, {"particles": particles, "forces": forces, "count": count, "cutoff": cutoff, "decay": decay}
    )


@kernel
def cl_top_k(rng: Rng) -> Launch:
    numbers = f32(rng.normal(size=(64, 128)))
    return along_x(128, 64, {"numbers": numbers, "least": Output(np.sort(numbers, 0)[:8]), "rows": 64, "columns": 128})


@kernel
def cl_scan(rng: Rng) -> Launch:
    numbers = i32(rng.integers(-100, 100, (4, 256)))
    return along_x(numbers.size, 256, {"numbers": numbers, "sums": Output(i32(numbers.cumsum(1)))})
