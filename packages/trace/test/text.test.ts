import { expect, test } from "vitest";
import { formatIds, shortKernelNames } from "../src/index.ts";

test("ids are listed as ranges, and counted past the limit", () => {
  expect(formatIds([17, 0, 1, 16, 124, 125, 126])).toBe("0, 1, 16, 17, 124-126");
  expect(formatIds([1, 3, 5, 6, 7], 2)).toBe("1, 3 and 3 more");
});

test.each([
  [
    ["qkv", "my kernel #1"],
    ["qkv", "my kernel #1"],
  ],
  [["void at::native::(anonymous namespace)::layer_norm<float, true>(int, float*)"], ["layer_norm"]],
  [
    ["_ZN2at6native29vectorized_elementwise_kernelILi8ENS0_15CUDAFunctor_addIfEEEEviT0_", "_Z4spinPf"],
    ["vectorized_elementwise_kernel", "spin"],
  ],
  [
    ["void each<4, ops::Add>(int)", "void each<4, ops::Gelu>(int)"],
    ["each<Add>", "each<Gelu>"],
  ],
  [
    ["a::run", "b::run"],
    ["run", "run (2)"],
  ],
])("%j is shortened to %j", (kernels, short) => {
  expect([...shortKernelNames(kernels.map((kernel) => ({ kernel }))).values()]).toEqual(short);
});
