#!/usr/bin/env python3
"""Prints every filter's time at 1080p beside its peer's, from one run.

    filters.py cpu KERNELCAM [WORKLOAD...]   one thread with AVX2, beside OpenCV
    filters.py gpu KERNELCAM [WORKLOAD...]   resident, beside NPP and a copy; needs nvcc with NPP
"""

import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from compare import Times, output_of

LIBRARIES = [f"-lnpp{part}" for part in ("c", "ial", "icc", "idei", "if", "ig", "im", "itc")]


def time_kernelcam(program: str, options: list[str]) -> Times:
    times: Times = {}
    for row in json.loads(output_of(program, "bench", "--json", *options))["results"]:
        times.setdefault(row["workload"], {})[row["engine"]] = row["median_us"]
    return times


def add_npp(times: Times) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(__file__).with_name("npp_filters.cu")
        output_of("nvcc", "-O3", "-std=c++17", "-arch=native", str(source), "-o", f"{folder}/npp", *LIBRARIES)
        for name, us in map(str.split, output_of(f"{folder}/npp").splitlines()):
            times.get(name, {})["npp"] = float(us)


def print_table(times: Times, ours: str, peer: str) -> None:
    leads = {name: row[peer] / row[ours] for name, row in times.items() if peer in row}
    print(f"| Filter | Microseconds | {peer} | Times as fast | Copies |\n|" + " --- |" * 5)
    for name, row in times.items():
        beside = f"{row[peer]:.1f} | {leads[name]:.2f}" if name in leads else " | "
        copies = f"{row[ours] / row['device-floor']:.1f}" if "device-floor" in row else ""
        print(f"| {name.removeprefix('filters/')} | {row[ours]:.1f} | {beside} | {copies} |")
    worst = min(leads, key=lambda name: leads[name])
    print(f"\nThe geometric mean is {statistics.geometric_mean(leads.values()):.2f}, over {len(leads)} rows.",
          f"The worst is {worst}, with {leads[worst]:.2f}.")


def main() -> None:
    if len(sys.argv) < 3 or sys.argv[1] not in ("cpu", "gpu"):
        sys.exit(__doc__)
    options = [f"--workload={name}" for name in sys.argv[3:] or ["filters"]]
    if sys.argv[1] == "cpu":
        os.environ["OPENCV_CPU_DISABLE"] = "AVX512-SKX"
        print_table(time_kernelcam(sys.argv[2], [*options, "--threads=1", "--avx2"]), "cpu", "opencv")
    else:
        times = time_kernelcam(sys.argv[2], [*options, "--gpu-only"])
        add_npp(times)
        print_table(times, "cuda-resident", "npp")


if __name__ == "__main__":
    main()
