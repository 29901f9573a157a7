#!/usr/bin/env python3
"""Regenerate the corpus's expected results from kernel.cl and launch.json.

Needs a Python with NumPy and pyopencl that finds PoCL.
Usage: generate.py [NAME...]
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray

Launch = dict[str, Any]
Arrays = dict[int, NDArray[Any]]

CORPUS = Path(__file__).resolve().parent


def load(name: str, size: str | None = None) -> Launch:
    """Read a kernel's launch, with the overrides under the key `size` applied."""
    launch: Launch = json.loads((CORPUS / name / "launch.json").read_text())
    return launch | launch[size] if size else launch


def dtype(name: str) -> np.dtype[Any]:
    return np.dtype(f"<{name[0]}{int(name[1:]) // 8}")


def splitmix64(seed: int, count: int) -> NDArray[np.uint64]:
    """The first outputs of SplitMix64. src/inputs.rs draws the same numbers."""
    steps = np.arange(1, count + 1, dtype=np.uint64)
    bits = steps * np.uint64(0x9E3779B97F4A7C15) + np.uint64(seed)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ bits >> np.uint64(31))


def fill(arg: dict[str, Any], seed: int) -> NDArray[Any]:
    element, count = dtype(arg["buffer"]), arg["count"]
    if arg["fill"] == "zeros":
        return np.zeros(count, element)
    bits, lo, hi = splitmix64(seed, count), arg["lo"], arg["hi"]
    if arg["fill"] == "uniform":
        values = lo + (hi - lo) * ((bits >> np.uint64(11)) / 2.0**53)
        # f16 is rounded by way of f32, which every library does alike.
        return np.asarray(values if element.itemsize == 8 else values.astype(np.float32), element)
    if hi - lo + 1 < 2**64:
        bits %= np.uint64(hi - lo + 1)
    return (bits + np.uint64(lo % 2**64)).astype(element)


def inputs(launch: Launch) -> Arrays:
    """The initial contents of each buffer, by argument index. The index is the seed."""
    return {i: fill(arg, i) for i, arg in enumerate(launch["args"]) if "buffer" in arg}


def run_pocl(name: str, launch: Launch, runs: int = 1) -> tuple[Arrays, float]:
    """Run from fresh inputs `runs` times: the output buffers, and the fastest run's seconds."""
    (pocl,) = (p for p in cl.get_platforms() if p.name == "Portable Computing Language")
    context = cl.Context(pocl.get_devices()[:1])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    program = cl.Program(context, (CORPUS / name / "kernel.cl").read_text()).build()
    kernel: Any = cl.Kernel(program, launch["kernel"])
    host = inputs(launch)
    buffers = {i: cl.Buffer(context, cl.mem_flags.READ_WRITE, a.nbytes) for i, a in host.items()}
    for i, arg in enumerate(launch["args"]):
        if "buffer" in arg:
            kernel.set_arg(i, buffers[i])
        elif "lds" in arg:
            kernel.set_arg(i, cl.LocalMemory(arg["lds"]))
        else:
            kernel.set_arg(i, dtype(arg["scalar"]).type(arg["value"]))
    block = tuple(launch["block"])
    size = tuple(groups * items for groups, items in zip(launch["grid"], block, strict=True))
    seconds = []
    for _ in range(runs):
        for i, array in host.items():
            cl.enqueue_copy(queue, buffers[i], array)
        event = cl.enqueue_nd_range_kernel(queue, kernel, size, block)
        event.wait()
        seconds.append((event.profile.end - event.profile.start) * 1e-9)
    outputs = {i: array for i, array in host.items() if launch["args"][i].get("output")}
    for i, array in outputs.items():
        cl.enqueue_copy(queue, array, buffers[i])
    return outputs, min(seconds)


def numpy_product(launch: Launch) -> NDArray[np.float32]:
    """What mfma_f16 computes, rounded once from f64."""
    n, host = launch["args"][3]["value"], inputs(launch)
    a, b = (host[i].reshape(n, n).astype(np.float64) for i in (0, 1))
    return np.asarray(a @ b.T, np.float32).ravel()


def save(outputs: Arrays, folder: Path) -> None:
    for i, array in outputs.items():
        np.save(folder / f"expected-{i}.npy", array)


def main() -> None:
    for name in sys.argv[1:] or sorted(path.parent.name for path in CORPUS.glob("*/kernel.cl")):
        print(name, flush=True)
        launch = load(name)
        expected = {2: numpy_product(launch)} if name == "mfma_f16" else run_pocl(name, launch)[0]
        save(expected, CORPUS / name)


if __name__ == "__main__":
    main()
