#include "harness/build/workshop.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <csignal>

namespace espgrade {

namespace {

/// A compiler's driver outlives the part of it that is killed, and says so: GCC, Clang, then nvcc.
bool was_ended_from_outside(const Ending& ending) {
    constexpr const char* last_words =
        R"(^[\w.+-]+: fatal error: (Killed|Terminated|Hangup|Interrupt) signal terminated program )"
        R"(|^collect2: fatal error: ld terminated with signal (1|2|9|15) )"
        R"(|^[\w.+-]+: error: unable to execute command: (Killed|Terminated|Hangup|Interrupt))"
        R"(|^nvcc error +: '[^']*' died due to signal (1|2|9|15) )";
    // A shell between the two turns a signal into an exit code.
    const auto ended_it = [&](int signal) {
        return ending.signal == signal || ending.exit_code == 128 + signal;
    };
    return !ending.limit && !ending.succeeded() &&
           (std::ranges::any_of(std::array{SIGHUP, SIGINT, SIGKILL, SIGTERM}, ended_it) ||
            search_lines(ending.output, last_words));
}

} // namespace

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Workshop::Workshop(const Platform& for_platform, const Course& for_course, const Sources& files)
    : platform(for_platform), course(for_course), sources(files),
      scratch_(platform.kit.work_folder()) {
    for (const SourceFile& header : std::span(sources).subspan(1)) {
        fs::create_directories((scratch_.path() / header.name).parent_path());
        add_file(header.name, header.text);
    }
    add_file(solution_name(course.track), sources.front().text);
}

void Workshop::add_file(std::string_view name, std::string_view content) const {
    write_file(scratch_.path() / name, content);
}

Ending Workshop::run(const Words& command) const {
    // The course's limits are meant for the program; no compiler should starve under them.
    ResourceLimits limits = course.limits.resources;
    limits.file_bytes = std::max(limits.file_bytes, 128 * mebibyte);
    limits.memory_bytes = std::max(limits.memory_bytes, 1024 * mebibyte);
    limits.threads = std::max<std::size_t>(limits.threads, 64);
    Ending ending = platform.sandbox.run({command, Role::compiler, scratch_.path(), limits},
                                         course.limits.compile);

    if (was_ended_from_outside(ending)) {
        throw MachineError("the compiler was killed from outside, perhaps for lack of memory");
    }
    if (!ending.succeeded() && !ending.limit &&
        fs::space(scratch_.path()).available < 32 * mebibyte) {
        throw MachineError(fmt::format("the disk that holds {} is full",
                                       platform.kit.work_folder().parent_path().string()));
    }
    if (ending.limit && ending.limit != Limit::time) {
        ending.output.insert(0, describe_limit(*ending.limit, limits) + '\n');
    }
    for (const fs::path& folder : {scratch_.path() / "", platform.kit.file("include/"),
                                   platform.kit.file("emulated/"), platform.kit.file("")}) {
        ending.output = replace_all(std::move(ending.output), folder.string(), "");
    }
    ending.output =
        replace_all(std::move(ending.output), solution_name(course.track), sources.front().name);
    return ending;
}

std::string Workshop::product(std::string_view name) const {
    return read_untrusted_file(scratch_.path() / name, 256 * mebibyte).value_or("");
}

Module Workshop::take_module() const {
    const std::string code = product("module.so");
    if (code.empty()) {
        throw MachineError("the compiler made no program; look at the flags in course.toml");
    }
    auto folder = std::make_shared<Scratch>(platform.kit.work_folder());
    const fs::path path = folder->path() / "module.so";
    write_file(path, code);
    Module module{path, std::move(folder), sources.front().name};
    const auto speaks_of_streams = [](const std::string& text) {
        const std::string lower = ascii_lower(text);
        return contains(lower, "stream") || contains(lower, "graph");
    };
    module.may_use_streams = std::ranges::any_of(sources, speaks_of_streams, &SourceFile::text) ||
                             std::ranges::any_of(course.flags, speaks_of_streams);
    return module;
}

Words Workshop::interface_flags() const {
    return {"-I", platform.kit.file("include"), "-include", platform.kit.file("include/coulomb.h")};
}

std::string Workshop::linker_flags(Target target) {
    // Dropping unused code lets a leftover main call functions that exist only at home.
    const std::string flags = "--gc-sections,--exclude-libs,ALL,-z,defs";
    return target == Target::cpu ? flags : flags + "," ESPGRADE_WRAP_FLAGS;
}

} // namespace espgrade
