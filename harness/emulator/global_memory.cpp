#include "harness/emulator/access.hpp"

#include <fmt/core.h>

namespace espgrade::emulator {
namespace {

struct HiddenWord {
    std::uint32_t* address;
    std::uint32_t value;
};
std::vector<HiddenWord> hidden_words;

bool is_visible(Stamp write) {
    return write.time < ordering.last_fence || ordering.relation_to(write) == Relation::ordered;
}

void show_earlier_value(const Access& access, const Buffer& buffer, const GlobalWord& word,
                        std::uint32_t& value) {
    hidden_words.push_back({&value, value});
    value = word.before;
    // The lanes of a real warp may well see each other's writes.
    const char* code = ordering.relation_to(word.write) == Relation::same_warp ? "global_warp_race"
                                                                               : "global_race";
    if (is_unreported(code)) {
        report(code,
               fmt::format("{{0}}: the {} races with another thread's write to the same place. If "
                           "several threads add to it, updates get lost without atomicAdd.",
                           describe(access, &buffer)),
               access.site);
    }
}

} // namespace

void track_global(const Access& access, Buffer& buffer) {
    const std::size_t offset = buffer.offset_of(access.address);
    // Threads can share a word's bytes without a race.
    const bool has_whole_words = (offset | access.bytes) % 4 == 0;
    bool was_written = false;
    for (std::size_t i = offset / 4; i * 4 < offset + access.bytes; ++i) {
        GlobalWord& word = buffer.words[i];
        std::uint32_t& value = reinterpret_cast<std::uint32_t*>(buffer.start)[i];
        was_written |= word.write.time != 0;
        if (access.use == Use::atomic || (access.writes() && !has_whole_words)) {
            word.write = before_all_launches;
        } else if (access.writes()) {
            const bool keeps_before = !is_visible(word.write) || (word.write.time == ordering.time);
            word = {ordering.now(), keeps_before ? word.before : value};
        } else if (access.use == Use::read && !is_visible(word.write) && word.before != value) {
            show_earlier_value(access, buffer, word, value);
        }
    }
    if (!was_written && access.use != Use::write && is_unreported("unwritten_global")) {
        report("unwritten_global",
               fmt::format("{{0}}: the {} uses memory that nothing has written since it was "
                           "allocated. cudaMalloc does not clear it.",
                           describe(access, &buffer)),
               access.site);
    }
}

void settle_global_read() {
    for (; !hidden_words.empty(); hidden_words.pop_back()) {
        *hidden_words.back().address = hidden_words.back().value;
    }
}

} // namespace espgrade::emulator
