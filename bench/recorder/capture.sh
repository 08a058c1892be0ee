#!/bin/sh
# Records the bundled captures of library kernels into a folder. Usage: sh capture.sh DIR
set -e
here=$(dirname "$0")
record() { python3 "$here/../../packages/recorder" --nvtx-include step "$@"; }
record --out "$1/layer-eager.csv" -- python3 "$here/run_once.py" layer
record --out "$1/layer-graph.csv" -- python3 "$here/run_once.py" layer-graph
record --out "$1/layer-graph-starts.csv" --starts-only -- python3 "$here/run_once.py" layer-graph
record --out "$1/library-kernels.csv" -- python3 "$here/run_once.py" gemm flash-attention cudnn-attention convolution
record --out "$1/llama-layer.csv" -- python3 "$here/run_once.py" llama-layer
