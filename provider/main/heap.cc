#include "provider/main/heap.h"

#include <malloc.h>

#include <algorithm>

namespace frugal {

// By default glibc keeps eight arenas for each core of the node, each as large as it has ever been,
// and raises both thresholds after the first large page of a list.
void KeepHeapLean() {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 3 << 20);  // Over what one round of polls frees and needs again.
}

void TrimHeapUntil(Clock& clock, const std::stop_token& stop) {
  constexpr size_t kWorthTrimming = size_t{8} << 20;
  size_t least_free = 0;  // Since the last trim.
  while (clock.SleepUntil(clock.Now() + absl::Seconds(20), stop)) {
    const size_t free = mallinfo2().fordblks;
    least_free = std::min(least_free, free);
    if (free < least_free + kWorthTrimming) continue;
    malloc_trim(0);
    least_free = free;
  }
}

}  // namespace frugal
