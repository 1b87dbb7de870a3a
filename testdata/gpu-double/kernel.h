// The little of HIP's and CUDA's language that Baton's kernels use, for g++.
#include <utility>

#include "machine.h"

static Machine* machine;

#define __device__
#define __global__
#define __launch_bounds__(...)
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))
#define threadIdx machine->thread
#define blockIdx machine->group
#define blockDim machine->threads
#define gridDim machine->groups
#define __syncthreads machine->barrier

#define fmaxf __builtin_fmaxf
#define fmaf __builtin_fmaf
#define expf __builtin_expf
#define __expf __builtin_expf
#define exp2f __builtin_exp2f
#define logf __builtin_logf
#define log2f __builtin_log2f
#define fminf __builtin_fminf
#define __clz(x) ((x) ? __builtin_clz(x) : 32)
#define __float2uint_rn(x) ((unsigned)__builtin_rintf(x))
#define sincosf __builtin_sincosf
#define rsqrtf(x) (1 / __builtin_sqrtf(x))
#define __fmul_rn(x, y) ((x) * (y))
#define __fdividef(x, y) ((x) / (y))
#define __uint_as_float(x) __builtin_bit_cast(float, (unsigned)(x))
#define __float_as_uint(x) __builtin_bit_cast(unsigned, (float)(x))

template <typename T>
T min(T a, T b) { return a < b ? a : b; }

struct alignas(8) float2 { float x, y; };
struct alignas(8) uint2 { unsigned x, y; };
struct alignas(16) float4 { float x, y, z, w; };
struct alignas(16) uint4 { unsigned x, y, z, w; };
#define make_float2(...) (float2{__VA_ARGS__})
#define make_uint2(...) (uint2{__VA_ARGS__})
#define make_float4(...) (float4{__VA_ARGS__})
#define make_uint4(...) (uint4{__VA_ARGS__})

template <typename T>
T shuffle_xor(T value, int distance) {
  Mail mine = {};
  __builtin_memcpy(&mine, &value, sizeof value);
  __builtin_memcpy(&value, machine->exchange(mine) + (threadIdx.x % WAVEFRONT ^ distance), sizeof value);
  return value;
}

// Threads take turns, so these need no lock.
template <typename T>
T atomicAdd(T* target, T value) { return std::exchange(*target, *target + value); }

template <typename T>
T atomicOr(T* target, T value) { return std::exchange(*target, *target | value); }

#ifdef __HIP__
#define __shfl_xor shuffle_xor
#else
#define __shfl_xor_sync(mask, value, distance) shuffle_xor(value, distance)
#endif

template <auto kernel>
struct EntryOf;

template <typename... Parameter, void (*kernel)(Parameter...)>
struct EntryOf<kernel> {
  static constexpr char parameters[] = {(std::is_pointer_v<Parameter> ? 'p' : (char)sizeof(Parameter))..., 0};

  template <std::size_t... I>
  static void spread(const unsigned long* arguments, std::index_sequence<I...>) {
    kernel(*(Parameter*)&arguments[I]...);
  }

  static void run(Machine* given, const unsigned long* arguments) {
    machine = given;
    spread(arguments, std::index_sequence_for<Parameter...>());
  }
};

#define ENTRY(name) Entry name##_entry = {EntryOf<name>::parameters, EntryOf<name>::run};
