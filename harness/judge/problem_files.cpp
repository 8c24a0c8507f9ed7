// A file holds a header, and then each buffer's input and expected values.
#include "harness/judge/problem_files.hpp"

#include "harness/support/digest.hpp"
#include "harness/support/folders.hpp"

#include <fmt/core.h>

#include <fstream>
#include <map>

namespace espgrade {
namespace {

constexpr std::size_t most_cached_bytes = 1024 * mebibyte;

struct ProblemFileHeader {
    std::uint64_t rubbish_bits = 0;
    std::uint64_t checksum = 0;
    std::uint64_t has_expected = 1; ///< 0 for a task that has only a checker.
};

/// Empty if this user has no cache.
fs::path problem_folder() {
    const fs::path cache = user_cache_folder();
    return cache.empty() ? cache : cache / "problems";
}

std::string_view as_characters(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// It only has to notice damage, and a cryptographic digest would take longer than the reading.
std::uint64_t checksum_of(const Problem& problem) {
    std::uint64_t sum = problem.rubbish_bits;
    for (const auto* parts : {&problem.inputs, &problem.expected}) {
        for (const ByteView part : *parts) {
            sum = 31 * sum + std::hash<std::string_view>()(as_characters(part));
        }
    }
    return sum;
}

void remove_oldest_files(const fs::path& folder, std::size_t room_needed) {
    std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> newest_first;
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
        newest_first.emplace(file.last_write_time(), file);
    }
    std::size_t bytes = room_needed;
    for (const auto& [time, file] : newest_first) {
        bytes += file.file_size();
        if (bytes > most_cached_bytes) {
            fs::remove(file);
        }
    }
}

} // namespace

std::optional<Problem> read_problem_file(const std::string& key, const Case& test_case) {
    const fs::path folder = problem_folder();
    std::ifstream file(folder / key, std::ios::binary);
    ProblemFileHeader header;
    if (folder.empty() || !file.read(reinterpret_cast<char*>(&header), sizeof header)) {
        return std::nullopt;
    }
    const auto parts = std::make_shared<std::vector<std::vector<std::byte>>>();
    const auto read_part = [&](std::size_t bytes) {
        std::vector<std::byte>& part = parts->emplace_back(bytes);
        file.read(reinterpret_cast<char*>(part.data()), static_cast<std::streamsize>(bytes));
        return ByteView(part);
    };
    Problem problem{test_case, {}, {}, header.rubbish_bits, parts};
    for (const CaseBuffer& buffer : test_case.buffers) {
        problem.inputs.push_back(read_part(buffer.has_input() ? buffer.bytes() : 0));
        problem.expected.push_back(
            read_part(header.has_expected != 0 ? buffer.expected_bytes() : 0));
    }
    if (!file || header.has_expected > 1 || checksum_of(problem) != header.checksum) {
        return std::nullopt;
    }
    std::error_code ignored;
    fs::last_write_time(folder / key, fs::file_time_type::clock::now(), ignored);
    return problem;
}

void write_problem_file(const std::string& key, const Problem& problem) {
    const fs::path folder = problem_folder();
    const std::size_t bytes = problem.test_case.stored_bytes();
    if (folder.empty() || bytes > most_cached_bytes / 2) {
        return;
    }
    // Several checks may run at once, so a file gets its name only when it is whole.
    const fs::path unfinished = folder / fmt::format("{}.{:x}", key, fresh_seed());
    try {
        fs::create_directories(folder);
        remove_oldest_files(folder, bytes);
        std::ofstream file;
        file.exceptions(std::ios::failbit | std::ios::badbit);
        file.open(unfinished, std::ios::binary);
        const ProblemFileHeader header{
            problem.rubbish_bits, checksum_of(problem),
            std::ranges::all_of(problem.expected, &ByteView::empty) ? 0U : 1U};
        file << as_characters(std::as_bytes(std::span(&header, 1)));
        for (std::size_t b = 0; b < problem.inputs.size(); ++b) {
            file << as_characters(problem.inputs[b]) << as_characters(problem.expected[b]);
        }
        file.close();
        fs::rename(unfinished, folder / key);
    } catch (const std::system_error&) {
        std::error_code ignored;
        fs::remove(unfinished, ignored);
    }
}

} // namespace espgrade
