#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace espgrade {

/// The cores that this process may use, which under a scheduler are fewer than the machine's.
int usable_cores();
/// Likewise its memory, in bytes.
std::size_t usable_memory();

/// Calls `work` for each index below `count` on up to `jobs` threads. The first exception stops
/// the handing out of indices, and is thrown again here.
void for_each_parallel(std::size_t count, int jobs, const std::function<void(std::size_t)>& work);

/// Cuts `items` into pieces of `size`; the last may be shorter.
template <class Item>
std::vector<std::span<Item>> chunks_of(std::span<Item> items, std::size_t size) {
    std::vector<std::span<Item>> chunks;
    for (; !items.empty(); items = items.subspan(chunks.back().size())) {
        chunks.push_back(items.first(std::min(items.size(), size)));
    }
    return chunks;
}

} // namespace espgrade
