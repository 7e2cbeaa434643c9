#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string_view>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

// One source for every processor. The project is compiled for its architecture's baseline. A hot
// loop is a lambda given to `vectorised`, which is inlined into a function for each instruction
// set; the widest that the processor has is called. Nothing else is compiled with those
// instructions, so the linker cannot pick a copy of a shared function that an older one refuses.

#define FACEDIR_INLINE [[gnu::always_inline]] inline
#define FACEDIR_AVX2 gnu::target("avx2,fma")
#define FACEDIR_AVX512 gnu::target("avx2,fma,avx512f,avx512vl,avx512bw,avx512dq,avx512vnni")

namespace facedir {

// `baseline` is SSE2, NEON or WebAssembly's SIMD. AVX-512 counts only with VNNI.
enum class InstructionSet { baseline, avx2, avx512, avx512_bf16, amx };
constexpr auto names_of(InstructionSet /*tag*/) {
  return std::array{"baseline", "avx2", "avx512", "avx512-bf16", "amx"};
}

inline InstructionSet widest_instruction_set() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return {};
  if (!__builtin_cpu_supports("avx512vnni") || !__builtin_cpu_supports("avx512vl") ||
      !__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq")) {
    return InstructionSet::avx2;
  }
  if (!__builtin_cpu_supports("avx512bf16")) return InstructionSet::avx512;
  // Clang before 19 has no names for these: AMX's tiles, and their bfloat16s and bytes.
  constexpr unsigned kAmx = 1U << 24U | 1U << 22U | 1U << 25U;
  unsigned leaf = 7;
  unsigned subleaf = 0;
  unsigned features = 0;
  __asm__("cpuid" : "+a"(leaf), "+c"(subleaf), "=d"(features) : : "rbx");
  return (features & kAmx) == kAmx ? InstructionSet::amx : InstructionSet::avx512_bf16;
#else
  return InstructionSet::baseline;
#endif
}

// The set in use: the widest, or a narrower one that $FACEDIR_INSTRUCTIONS names. Weights are
// packed for it, so a test may change it only between one network and the next.
inline InstructionSet& instruction_set() {
  static InstructionSet chosen = [] {
    const char* asked = std::getenv("FACEDIR_INSTRUCTIONS");
    const auto names = names_of(InstructionSet{});
    const auto found = std::ranges::find(names, std::string_view(asked != nullptr ? asked : ""));
    return std::min(static_cast<InstructionSet>(found - names.begin()), widest_instruction_set());
  }();
  return chosen;
}

template <typename Lane, int kLanes>
struct VectorOf {
  typedef Lane Type __attribute__((vector_size(kLanes * sizeof(Lane))));
};

// `kLanes` 32-bit numbers fill one of its `kRegisters` vector registers.
template <int kLaneCount, int kRegisterCount>
struct Processor {
  static constexpr int kLanes = kLaneCount;
  static constexpr int kRegisters = kRegisterCount;
  template <typename Lane>
  using Vector = typename VectorOf<Lane, kLanes>::Type;
  using Floats = Vector<float>;
  using Ints = Vector<std::int32_t>;
};

#if defined(__aarch64__)
struct Baseline : Processor<4, 32> {
#else
struct Baseline : Processor<4, 16> {
#endif
  template <typename Work>
  [[gnu::flatten, gnu::noinline]] static void run(Work work) {
    work(Baseline{});
  }
};

#if defined(__x86_64__)
struct Avx2 : Processor<8, 16> {
  template <typename Work>
  [[FACEDIR_AVX2, gnu::flatten, gnu::noinline]] static void run(Work work) {
    work(Avx2{});
  }
};

struct Avx512 : Processor<16, 32> {
  template <typename Work>
  [[FACEDIR_AVX512, gnu::flatten, gnu::noinline]] static void run(Work work) {
    work(Avx512{});
  }
};
#endif

// Calls `visit(isa)` with the processor's tag. Only what it gives to `isa.run` gains instructions.
template <typename Visit>
void with_processor(Visit visit) {
#if defined(__x86_64__)
  if (instruction_set() >= InstructionSet::avx512) return visit(Avx512{});
  if (instruction_set() == InstructionSet::avx2) return visit(Avx2{});
#endif
  visit(Baseline{});
}

// Calls `work(isa)`, compiled for this processor.
template <typename Work>
void vectorised(Work work) {
  with_processor([&](auto isa) { isa.run(work); });
}

// `step(index)` for each index below `count`, in any order: no step may read what another writes.
template <typename Step>
FACEDIR_INLINE void each_index(std::ptrdiff_t count, Step step) {
#pragma omp simd
  for (std::ptrdiff_t index = 0; index < count; ++index) step(index);
}

template <typename Step>
void vectorised_loop(std::ptrdiff_t count, Step step) {
  vectorised([=](auto /*isa*/) { each_index(count, step); });
}

template <typename Vector>
FACEDIR_INLINE Vector load(const void* address) {
  Vector vector;
  std::memcpy(&vector, address, sizeof vector);
  return vector;
}

template <typename Vector>
FACEDIR_INLINE void store(void* address, const Vector& vector) {
  std::memcpy(address, &vector, sizeof vector);
}

template <typename Vector>
FACEDIR_INLINE float sum_of_lanes(const Vector& vector) {
  if constexpr (sizeof vector == 4 * sizeof(float)) {
    return (vector[0] + vector[2]) + (vector[1] + vector[3]);
  } else {
    using Half = typename VectorOf<float, sizeof vector / sizeof(float) / 2>::Type;
    const auto* bytes = reinterpret_cast<const char*>(&vector);
    return sum_of_lanes(load<Half>(bytes) + load<Half>(bytes + sizeof(Half)));
  }
}

// Unlike std::clamp this becomes two vector instructions, and turns NaN into `low`.
FACEDIR_INLINE float clamped(float value, float low, float high) {
  value = value > low ? value : low;
  return value < high ? value : high;
}

// Adding this to a float within ±2²² leaves the nearest whole number in its lowest bits.
constexpr float kRoundingShift = 0x1.8p23F;

// eˣ to two units in the last place, in operations that vectorise: 2ⁿ times a Taylor series.
FACEDIR_INLINE float vector_exp(float x) {
  x = clamped(x, -80, 80);
  const float shifted = x * 1.44269504F + kRoundingShift;
  const float n = shifted - kRoundingShift;
  const float r = x - n * 0.693359375F + n * 2.12194440e-4F;
  const float high = 1 / 24.0F + r * (1 / 120.0F) + r * r * (1 / 720.0F + r * (1 / 5040.0F));
  const float series = 1 + r + r * r * (0.5F + r * (1 / 6.0F) + r * r * high);
  return series * std::bit_cast<float>((std::bit_cast<std::uint32_t>(shifted) + 127) << 23U);
}

// ln x to 2e-5, for positive x: n ln 2 plus the series of 2 artanh((m - 1) / (m + 1)).
FACEDIR_INLINE float vector_log(float x) {
  const auto bits = std::bit_cast<std::int32_t>(x);
  const std::int32_t n = (bits - 0x3f3504f3) >> 23;  // so that m is within a factor of √2 of 1
  const auto m = std::bit_cast<float>(bits - n * (1 << 23));
  const float t = (m - 1) / (m + 1);
  return static_cast<float>(n) * 0.69314718F + t * (2 + t * t * (2 / 3.0F + t * t * 0.4F));
}

// While it lives, this thread rounds tiny floats to zero. Momentum decays toward such values, and
// x86 processors take up to a hundred times longer over each.
class FlushDenormals {
 public:
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
#if defined(__SSE__)
  FlushDenormals() { _mm_setcsr(saved_ | 0x8040U); }
  ~FlushDenormals() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#else
  FlushDenormals() {}
#endif
};

}  // namespace facedir
