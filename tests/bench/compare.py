#!/usr/bin/env python3
"""Times the edge chain and its two yardsticks in one run. Needs a GPU, and nvcc with NPP.

    compare.py KERNELCAM [CHART.svg]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

Times = dict[str, dict[str, float]]  # Microseconds, by engine and then by size.

LIBRARIES: dict[str, list[str]] = {"textbook": [], "npp": ["-lnppc", "-lnppicc", "-lnppidei", "-lnppif"]}
RATIOS = [("cuda-zero-copy", "link-floor"), ("npp", "cuda-zero-copy"), ("textbook", "cuda-zero-copy"),
          ("cuda-resident", "device-floor"), ("npp-resident", "cuda-resident")]
BARS = {"link-floor": "Copying the bytes alone", "cuda-zero-copy": "Kernelcam, zero-copy",
        "cuda-copy": "Kernelcam, copy", "npp": "NVIDIA NPP", "textbook": "A kernel a stage"}


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def time_yardsticks(times: Times) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, libraries in LIBRARIES.items():
            source = Path(__file__).with_name(f"{name}.cu")
            output_of("nvcc", "-O3", "-std=c++17", "-arch=native", str(source), "-o", f"{folder}/{name}", *libraries)
            for line in output_of(f"{folder}/{name}").splitlines():
                engine, size, us = line.split()
                times.setdefault(engine, {})[size] = float(us)


def time_kernelcam(program: str, times: Times) -> str:
    workloads = ["--workload=edges", "--workload=edges-yuyv", "--workload=edges-nv12"]
    report = json.loads(output_of(program, "bench", "--json", "--gpu-only", *workloads))
    for row in report["results"]:
        name = row["engine"] + row["workload"].replace("edges-", ", ").replace("edges", "")
        times.setdefault(name, {})[row["size"]] = row["median_us"]
        if name == "cuda-zero-copy":
            times.setdefault("its wall time, beyond that", {})[row["size"]] = row["wall_us"] - row["median_us"]
    return str(report["gpu"])


def print_table(times: Times) -> None:
    sizes = list(times["npp"])
    print("| Microseconds |", " | ".join(sizes), "|\n|" + " --- |" * (len(sizes) + 1))
    for engine, by_size in times.items():
        print(f"| {engine} |", " | ".join(f"{by_size[size]:.1f}" for size in sizes), "|")
    for slow, fast in RATIOS:
        print(f"| {slow} / {fast} |", " | ".join(f"{times[slow][size] / times[fast][size]:.2f}" for size in sizes), "|")


def chart_of(times: Times, gpu: str) -> str:
    size = "1920x1080"
    scale = 400 / max(times[engine][size] for engine in BARS)
    parts = ['<rect width="680" height="216" rx="8" fill="#0e1014"/>',
             f'<text x="16" y="28" font-weight="bold">The edge chain at 1080p, host to host, on an {gpu}</text>']
    for row, (engine, title) in enumerate(BARS.items()):
        y, us = 48 + 32 * row, times[engine][size]
        colour = "#5ee0b0" if engine.startswith("cuda") else "#848c9b"
        parts += [f'<text x="190" y="{y + 16}" text-anchor="end">{title}</text>',
                  f'<rect x="200" y="{y}" width="{us * scale:.0f}" height="22" fill="{colour}"/>',
                  f'<text x="{208 + us * scale:.0f}" y="{y + 16}">{us:.0f} µs</text>']
    return ('<svg xmlns="http://www.w3.org/2000/svg" width="680" height="216" font-family="sans-serif" '
            'font-size="14" fill="#e8ebf0">\n' + "\n".join(parts) + "\n</svg>\n")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    times: Times = {}
    time_yardsticks(times)
    gpu = time_kernelcam(sys.argv[1], times)
    print_table(times)
    if len(sys.argv) == 3:
        Path(sys.argv[2]).write_text(chart_of(times, gpu), encoding="utf-8")


if __name__ == "__main__":
    main()
