// For clangd alone, which compile_flags.txt sends here. With espgrade's own CUDA headers, an editor
// understands kernels on a machine that has no CUDA Toolkit, or one too new for its clangd.
#pragma once
#pragma clang system_header

#define __global__ __attribute__((global))
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

#include <cstddef>

// Code on both sides can call what is declared between these pragmas. The C++ library's own parts
// have to stay outside, or they would clash with the rest of it.
#pragma clang force_cuda_host_device begin
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#pragma clang force_cuda_host_device end

#include <algorithm>
#include <limits>
#include <new>

#pragma clang force_cuda_host_device begin
#include <assert.h>
#include <cooperative_groups.h>
#include <cuda_runtime.h>
#ifdef __FLT16_MAX__
#include <cuda_fp16.h>
#endif
#pragma clang force_cuda_host_device end

// Clang turns <<<...>>> into a call of one of these, depending on the toolkit that it finds.
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" int __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
