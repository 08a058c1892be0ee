"""Runs workloads in a loop, and marks one pass with the NVTX range "step". The bundled captures record that range."""

import sys
from contextlib import nullcontext

import torch
from workloads import WORKLOADS

WARM_UP_PASSES = 5


def main() -> None:
    torch.set_grad_enabled(False)
    workloads = [WORKLOADS[name]() for name in sys.argv[1:]]
    with torch.autograd.profiler.emit_nvtx():
        for index in range(WARM_UP_PASSES + 1):
            with torch.cuda.nvtx.range("step") if index == WARM_UP_PASSES else nullcontext():
                for workload in workloads:
                    workload()


if __name__ == "__main__":
    main()
