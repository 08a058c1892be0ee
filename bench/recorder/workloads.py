"""Library kernels, layers and whole steps, as their users call them. Nothing here knows of the recorder."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from models import Gpt2, Llama, LlamaLayer
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

# Returns an array of its library.
Workload = Callable[[], Any]


def _random(*shape: int) -> torch.Tensor:
    return torch.randn(*shape, device="cuda", dtype=torch.bfloat16)


def gemm() -> Workload:
    a, b = _random(8192, 8192), _random(8192, 8192)
    return lambda: a @ b.T


def _attention(backend: SDPBackend) -> Workload:
    q, k, v = (_random(4, 16, 4096, 128) for _ in range(3))

    def run() -> torch.Tensor:
        with sdpa_kernel(backend):
            return functional.scaled_dot_product_attention(q, k, v, is_causal=True)

    return run


def convolution() -> Workload:
    images = _random(64, 256, 56, 56).contiguous(memory_format=torch.channels_last)
    filters = _random(256, 256, 3, 3).contiguous(memory_format=torch.channels_last)
    return lambda: functional.conv2d(images, filters, padding=1)


def add() -> Workload:
    a, b = _random(8192, 8192), _random(8192, 8192)
    return lambda: a + b


def softmax() -> Workload:
    scores = _random(16384, 4096)
    return lambda: scores.softmax(-1)


def layer(tokens: int = 1024) -> Workload:
    """torch.nn.TransformerEncoderLayer of width 2,048 with 16 heads, on one sequence."""
    module = torch.nn.TransformerEncoderLayer(
        2048, 16, 8192, 0.0, "gelu", batch_first=True, norm_first=True, device="cuda", dtype=torch.bfloat16
    )
    sequence = _random(1, tokens, 2048)
    return lambda: module(sequence)


def on(run: Callable[[torch.Tensor], torch.Tensor], *shape: int) -> Workload:
    return partial(run, _random(*shape))


def _gelu(x: torch.Tensor) -> torch.Tensor:
    return 0.5 * x * (1 + torch.tanh(0.7978845608 * (x + 0.044715 * x.pow(3))))


def _rms_norm(x: torch.Tensor) -> torch.Tensor:
    wide = x.float()
    return (wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)).to(x.dtype) * x[0]


def _built(make: Callable[[], torch.nn.Module], compiled: bool = False) -> Any:
    with torch.device("cuda"):
        model = make().bfloat16()
    torch.cuda.empty_cache()
    return torch.compile(model, mode="reduce-overhead") if compiled else model


def llama_layer() -> Workload:
    """On 2,048 tokens, with FlashAttention-2."""
    run = partial(_built(LlamaLayer), _random(1, 2048, 4096), _random(2048, 128), _random(2048, 128))

    def with_flash_attention() -> torch.Tensor:
        with sdpa_kernel(SDPBackend.FLASH_ATTENTION):
            return run()

    return with_flash_attention


def llama(decodes: bool, compiled: bool) -> Workload:
    """Four layers of Llama 3 8B: 2,048 tokens, or one more for each of 8 sequences of 1,024."""
    tokens = torch.randint(32000, (8, 1) if decodes else (1, 2048), device="cuda")
    cache = (_random(8, 8, 1024, 128), _random(8, 8, 1024, 128)) if decodes else None
    return partial(_built(partial(Llama, 4), compiled), tokens, _random(tokens.shape[1], 128).float(), cache)


def gpt2_training(compiled: bool) -> Workload:
    """GPT-2 small on 4 sequences of 1,024, with AdamW."""
    model, tokens = _built(Gpt2, compiled), torch.randint(50257, (4, 1024), device="cuda")
    optimiser = torch.optim.AdamW(model.parameters(), lr=1e-6)

    def step() -> torch.Tensor:
        optimiser.zero_grad()
        with torch.enable_grad():
            loss = model(tokens)
            loss.backward()
        optimiser.step()
        return loss.detach()

    return step


def resnet(compiled: bool) -> Workload:
    from torchvision.models import resnet50

    model = _built(lambda: resnet50().eval().to(memory_format=torch.channels_last), compiled)
    return partial(model, _random(32, 3, 224, 224).contiguous(memory_format=torch.channels_last))


def jax_training() -> Workload:
    """The gradients of four residual layers with a softmax, on 8,192 rows of 2,048."""
    import jax

    def loss(weights: list[Any], x: Any) -> Any:
        for weight in weights:
            x = x + jax.nn.gelu(jax.nn.standardize(x) @ weight) * jax.nn.softmax(x)
        return (x.astype("float32") ** 2).mean()

    x, *weights = (jax.random.normal(jax.random.key(n), (2048 if n else 8192, 2048), "bfloat16") for n in range(5))
    gradients = jax.jit(jax.grad(loss))
    return lambda: gradients(weights, x)[0]


def cupy_stencil() -> Workload:
    """A step of heat flow on 4,096 x 4,096 cells, and its row norms."""
    import cupy

    u = cupy.random.default_rng(0).random((4096, 4096), dtype="float32")

    def step() -> Any:
        flowed = 0.25 * (u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2])
        return cupy.sqrt((flowed * flowed).sum(axis=1))

    return step


def as_graph(workload: Workload) -> Workload:
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        workload()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = workload()

    def replay() -> torch.Tensor:
        graph.replay()
        return result

    # The graph reads the workload's tensors, so they must live as long as it does.
    replay.__dict__["workload"] = workload
    return replay


KERNELS: dict[str, Callable[[], Workload]] = {
    "gemm": gemm,
    "flash-attention": lambda: _attention(SDPBackend.FLASH_ATTENTION),
    "cudnn-attention": lambda: _attention(SDPBackend.CUDNN_ATTENTION),
    "convolution": convolution,
    "add": add,
    "softmax": softmax,
    "layer-norm": lambda: on(lambda x: functional.layer_norm(x, [4096]), 16384, 4096),
    "transpose": lambda: on(lambda x: x.T.contiguous(), 8192, 8192),
    "gelu": lambda: on(_gelu, 8192, 3072),
    "rms-norm": lambda: on(_rms_norm, 4096, 4096),
    "layer": layer,
    "layer-graph": lambda: as_graph(layer()),
    "llama-layer": llama_layer,
}
MODELS: dict[str, Callable[[bool], Workload]] = {
    "llama-prefill": partial(llama, False),
    "llama-decode": partial(llama, True),
    "gpt2-training": gpt2_training,
    "resnet-50": resnet,
}
STEPS: dict[str, Callable[[], Workload]] = {
    **{name: partial(make, False) for name, make in MODELS.items()},
    **{f"{name}-compiled": partial(make, True) for name, make in MODELS.items()},
    "jax": jax_training,
    "cupy": cupy_stencil,
}
WORKLOADS = KERNELS | STEPS
