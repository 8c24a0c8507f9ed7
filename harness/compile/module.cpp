#include "harness/compile/module.hpp"
#include <fmt/core.h>

namespace espgrade {

bool speaks_of_streams(const Sources& sources, const Words& flags) {
    const auto has_word = [](const std::string& text) {
        const std::string lower = ascii_lower(text);
        return contains(lower, "stream") || contains(lower, "graph") ||
               contains(lower, "createcommandqueue");
    };
    return std::ranges::any_of(sources, has_word, &SourceFile::text) ||
           std::ranges::any_of(flags, has_word);
}

std::string describe_limit(Limit limit, const ResourceLimits& limits) {
    switch (limit) {
    case Limit::memory:
        return fmt::format("the memory limit of {} MiB", limits.memory_bytes / mebibyte);
    case Limit::threads:
        return fmt::format("the limit of {} threads and processes", limits.threads);
    case Limit::files:
        return fmt::format("the file size limit of {} MiB", limits.file_bytes / mebibyte);
    case Limit::output:
        return fmt::format("the output limit of {} MiB", limits.output_bytes / mebibyte);
    case Limit::time:
        break;
    }
    return "the time limit";
}

std::string describe_managed_limit(const Limits& limits) {
    return fmt::format("cudaMallocManaged was refused at the managed memory limit of {} MiB.",
                       limits.managed_bytes / mebibyte);
}

} // namespace espgrade
