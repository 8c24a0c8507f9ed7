#include "harness/support/files.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

namespace espgrade {
namespace {

InputError unreadable(const fs::path& path, std::string_view reason) {
    return InputError{fmt::format("cannot read {}: {}", path.string(), reason)};
}

void require_within(std::size_t bytes, std::size_t most_bytes, const fs::path& path) {
    if (bytes > most_bytes) {
        throw unreadable(path,
                         fmt::format("it is over the limit of {} MiB", most_bytes / mebibyte));
    }
}

Descriptor open_regular_file(const fs::path& path, std::size_t most_bytes, int flags) {
    // Without O_NONBLOCK, opening a named pipe waits for ever.
    Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | flags));
    struct stat status{};
    if (!file || fstat(file.get(), &status) != 0) {
        throw unreadable(path, std::strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        throw unreadable(path,
                         S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
    }
    require_within(static_cast<std::size_t>(status.st_size), most_bytes, path);
    return file;
}

std::string read_regular_file(const fs::path& path, std::size_t most_bytes, int flags) {
    const Descriptor file = open_regular_file(path, most_bytes, flags);
    std::string content;
    std::array<char, 65536> buffer; // NOLINT(*-member-init): read() fills it.
    while (const ssize_t count = read(file.get(), buffer.data(), buffer.size())) {
        if (count < 0) {
            throw unreadable(path, std::strerror(errno));
        }
        content.append(buffer.data(), static_cast<std::size_t>(count));
        require_within(content.size(), most_bytes, path);
    }
    return content;
}

bool write_whole(const Descriptor& file, std::string_view content) {
    while (!content.empty()) {
        const ssize_t count = write(file.get(), content.data(), content.size());
        if (count < 0) {
            return false;
        }
        content.remove_prefix(static_cast<std::size_t>(count));
    }
    return true;
}

void write_by_rename(const fs::path& path, std::string_view content, mode_t mode) {
    const fs::path draft = path.parent_path() / fmt::format(".espgrade-{}.tmp", gettid());
    const Descriptor file(
        open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, mode));
    flock(file.get(), LOCK_EX | LOCK_NB); // Tells remove_dead_drafts that it is in use.
    if (!file || !write_whole(file, content) || rename(draft.c_str(), path.c_str()) != 0) {
        const int cause = errno;
        unlink(draft.c_str());
        errno = cause;
        throw_system_failure("write " + path.string());
    }
}

void write_named_file(const fs::path& path, std::string_view content, mode_t mode) {
    require_writable(path);
    std::error_code ignored;
    // A rename would replace /dev/stdout, or a link, instead of writing to what it stands for.
    const fs::file_status status = fs::symlink_status(path, ignored);
    if (!fs::exists(status) || fs::is_regular_file(status)) {
        remove_dead_drafts(path.parent_path());
        write_by_rename(path, content, mode);
    } else if (const Descriptor file(open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC));
               !file || !write_whole(file, content)) {
        throw_system_failure("write " + path.string());
    }
}

} // namespace

std::string read_file(const fs::path& path, std::size_t most_bytes) {
    return read_regular_file(path, most_bytes, 0);
}

Descriptor open_file(const fs::path& path, std::size_t most_bytes) {
    return open_regular_file(path, most_bytes, 0);
}

std::optional<std::string> read_untrusted_file(const fs::path& path, std::size_t most_bytes) {
    try {
        return read_regular_file(path, most_bytes, O_NOFOLLOW);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void write_file(const fs::path& path, std::string_view content) {
    write_by_rename(path, content, 0666);
}

void write_output(const fs::path& path, std::string_view content) {
    write_named_file(path, content, 0666);
}

void write_private_output(const fs::path& path, std::string_view content) {
    write_named_file(path, content, 0600);
}

void require_writable(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
        throw InputError(fmt::format("cannot write {}: it is a folder", path.string()));
    }
    if (path.has_parent_path() && !fs::is_directory(path.parent_path(), ignored)) {
        throw InputError(fmt::format("cannot write {}: there is no folder {}", path.string(),
                                     path.parent_path().string()));
    }
}

void require_distinct(const fs::path& output, const fs::path& input) {
    if (std::error_code ignored; fs::equivalent(output, input, ignored)) {
        throw InputError(fmt::format("the output would overwrite {}", input.string()));
    }
}

void make_folder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) {
        throw InputError(
            fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
    }
}

void remove_dead_drafts(const fs::path& folder) {
    std::error_code ignored;
    for (const fs::path& path : fs::directory_iterator(folder / ".", ignored)) {
        const std::string name = path.filename();
        const std::string writer = name.starts_with(".espgrade-")
                                       ? first_group(name, R"(^\.espgrade-(\d{1,9})\.tmp$)")
                                       : "";
        if (writer.empty() || kill(std::stoi(writer), 0) == 0) {
            continue;
        }
        // The lock speaks for a writer on another machine or of another user.
        if (const Descriptor draft(
                open(path.c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
            draft && flock(draft.get(), LOCK_EX | LOCK_NB) == 0) {
            fs::remove(path, ignored);
        }
    }
}

std::vector<fs::path> list_folder(const fs::path& folder) {
    std::error_code error;
    const fs::directory_iterator first(folder, error);
    if (error) {
        throw InputError(fmt::format("cannot read {}: {}", folder.string(), error.message()));
    }
    std::vector<fs::path> entries(first, fs::directory_iterator());
    std::ranges::sort(entries);
    return entries;
}

std::optional<fs::path> find_program(const std::string& name, std::vector<fs::path> fallbacks) {
    const std::string search_path = environment_variable("PATH");
    const std::vector<std::string_view> on_path = split(search_path, ':');
    fallbacks.insert(fallbacks.begin(), on_path.begin(), on_path.end());
    if (contains(name, "/")) {
        fallbacks = {"."};
    }
    for (const fs::path& folder : fallbacks) {
        std::error_code error;
        fs::path program = fs::canonical(folder / name, error);
        // ccache poses as the compiler, and needs a cache that the sandbox would deny it.
        if (!error && program.filename() != "ccache" && fs::is_regular_file(program) &&
            access(program.c_str(), X_OK) == 0) {
            return program;
        }
    }
    return std::nullopt;
}

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

} // namespace espgrade
