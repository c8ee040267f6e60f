#include "memprof/hints/settings.h"

namespace profpipe::memprof {

Type classify(const Counters& counters, const Settings& settings) {
  const auto count = static_cast<float>(counters[kAllocCount]);
  const float density = static_cast<float>(counters[kTotalLifetimeAccessDensity]) / count / 100;
  const float lifetime = static_cast<float>(counters[kTotalLifetime]) / count;
  if (density < settings.cold_density &&
      lifetime >= static_cast<float>(settings.cold_lifetime * 1000)) {
    return Type::kCold;
  }
  const bool is_hot = settings.hints_hot && density > static_cast<float>(settings.hot_density);
  return is_hot ? Type::kHot : Type::kNotCold;
}

}  // namespace profpipe::memprof
