#include "harness/intake/file_tree.hpp"

#include "harness/support/clock.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/folders.hpp"
#include "harness/support/text.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <clocale>
#include <fstream>
#include <memory>
#include <sstream>
#include <utility>

namespace espgrade {
namespace {

constexpr std::size_t most_archive_bytes = 1024 * mebibyte;
constexpr std::size_t most_inner_archive_bytes = 256 * mebibyte;
constexpr std::size_t most_path_bytes = 1024;
/// Which files are needed is known only later, so those past this wait in a scratch folder.
constexpr std::size_t most_bytes_in_memory = 8 * mebibyte;

/// The library gives names in the locale's encoding, and drops those that it cannot.
class Utf8Locale {
public:
    Utf8Locale() : own_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(own_)) {}
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
    ~Utf8Locale() {
        uselocale(before_);
        if (own_ != nullptr) {
            freelocale(own_);
        }
    }

private:
    locale_t own_;
    locale_t before_;
};

class ArchiveReader {
public:
    ArchiveReader(const fs::path& path, std::string name, const ArchiveLimits& limits)
        : file_(open_file(path, most_archive_bytes)), name_(std::move(name)), limits_(limits) {
        for (const auto support :
             {archive_read_support_format_zip, archive_read_support_format_tar,
              archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
              archive_read_support_filter_xz, archive_read_support_filter_zstd}) {
            support(handle_.get());
        }
        require(archive_read_open_fd(handle_.get(), file_.get(), block_bytes));
    }

    /// Null at the end.
    archive_entry* next() {
        throw_if_interrupted();
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(handle_.get(), &entry);
        require(status);
        if (status == ARCHIVE_EOF) {
            return nullptr;
        }
        if (++entries_ > limits_.entries) {
            refuse(fmt::format("it has over {} entries", limits_.entries));
        }
        // Even skipping an entry means unpacking it.
        count(static_cast<std::size_t>(std::max<la_int64_t>(archive_entry_size(entry), 0)));
        return entry;
    }

    TreeFile file(archive_entry* entry, const fs::path& path) {
        const std::string label = path.filename();
        if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr) {
            return refused_file(label + " is a link, which is not followed");
        }
        const bool is_inner_archive = is_archive(path);
        const std::size_t limit = is_inner_archive ? most_inner_archive_bytes : most_source_bytes;
        const auto stated = static_cast<std::size_t>(archive_entry_size(entry));
        if (!is_inner_archive && in_memory_ + stated <= most_bytes_in_memory) {
            std::ostringstream content;
            if (std::string problem = unpack(content, stated, limit); !problem.empty()) {
                return refused_file(label + problem);
            }
            auto kept = std::make_shared<const std::string>(std::move(content).str());
            in_memory_ += kept->size();
            return {[kept] { return *kept; }, archive_entry_mtime(entry)};
        }
        scratch_ = scratch_ ? scratch_ : std::make_shared<const ScratchFolder>();
        const fs::path location = scratch_->path() / std::to_string(entries_);
        std::ofstream content(location, std::ios::binary);
        if (std::string problem = unpack(content, stated, limit); !problem.empty()) {
            return refused_file(label + problem);
        }
        if (!content.flush()) {
            throw_system_failure(fmt::format("unpack {} in {}", name_, scratch_->path().string()));
        }
        return {[folder = scratch_, location] { return read_file(location, most_source_bytes); },
                archive_entry_mtime(entry), location};
    }

    [[noreturn]] void refuse(std::string_view reason) const {
        throw InputError(fmt::format("cannot unpack {}: {}", name_, reason));
    }

private:
    [[nodiscard]] std::string last_error() const {
        const char* text = archive_error_string(handle_.get());
        return text != nullptr ? std::string(trimmed(text)) : "it is damaged";
    }

    void require(int status) const {
        if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY) {
            refuse(last_error());
        }
    }

    void count(std::size_t bytes) {
        if (bytes > limits_.unpacked_bytes - unpacked_) {
            refuse(fmt::format("it holds over {} MiB", limits_.unpacked_bytes / mebibyte));
        }
        unpacked_ += bytes;
    }

    /// Empty if the current entry's content could be had, or else the end of a sentence about it.
    std::string unpack(std::ostream& content, std::size_t stated, std::size_t limit) {
        std::size_t bytes = 0;
        while (std::max(stated, bytes) <= limit) {
            const la_ssize_t size = archive_read_data(handle_.get(), block_.data(), block_.size());
            if (size < 0) {
                return " cannot be unpacked: " + last_error();
            }
            if (size == 0) {
                count(bytes - std::min(stated, bytes));
                return "";
            }
            content.write(block_.data(), size);
            bytes += static_cast<std::size_t>(size);
        }
        count(bytes);
        return fmt::format(" is over the limit of {} MiB", limit / mebibyte);
    }

    static constexpr std::size_t block_bytes = 65536;

    Descriptor file_;
    std::vector<char> block_ = std::vector<char>(block_bytes);
    std::shared_ptr<const ScratchFolder> scratch_;
    std::size_t in_memory_ = 0;
    Utf8Locale locale_;
    std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
    std::string name_;
    ArchiveLimits limits_;
    std::size_t entries_ = 0;
    std::size_t unpacked_ = 0;
};

std::size_t archive_suffix_length(const fs::path& path) {
    const std::string name = ascii_lower(path.filename().string());
    for (const std::string_view suffix :
         {".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst"}) {
        if (name.ends_with(suffix)) {
            return suffix.size();
        }
    }
    return 0;
}

} // namespace

bool is_archive(const fs::path& path) { return archive_suffix_length(path) > 0; }

std::string stem_of(const fs::path& path) {
    const std::string name = path.filename();
    return is_archive(path) ? name.substr(0, name.size() - archive_suffix_length(path))
                            : path.stem().string();
}

FileTree tree_of_archive(const TreeFile& file, const std::string& name,
                         std::vector<std::string>& escaping, const ArchiveLimits& limits,
                         const NameDecoder& decode) {
    if (file.location.empty()) {
        file.read(); // It was refused, and this says why.
    }
    ArchiveReader reader(file.location, name, limits);
    FileTree tree;
    while (archive_entry* entry = reader.next()) {
        const char* stored = archive_entry_pathname(entry);
        if (stored == nullptr || std::string_view(stored).size() > most_path_bytes) {
            reader.refuse("an entry's name is unreadable, or over 1024 bytes long");
        }
        const fs::path path = fs::path(replace_all(decode(stored), "\\", "/")).lexically_normal();
        if (path.empty() || path.is_absolute() || *path.begin() == "..") {
            escaping.push_back(path);
        } else if (!is_clutter(path)) {
            const bool is_folder = archive_entry_filetype(entry) == AE_IFDIR;
            tree[is_folder ? path / "" : path] = is_folder ? TreeFile{} : reader.file(entry, path);
        }
    }
    return tree;
}

FileTree with_archives_opened(FileTree files, const ArchiveLimits& limits,
                              const NameDecoder& decode) {
    constexpr int most_depth = 3;
    int opened = 0;
    for (int depth = 0;; ++depth) {
        FileTree inner;
        for (auto& [path, file] : files) {
            if (!file.read || !is_archive(path)) {
                continue;
            }
            if (depth == most_depth || ++opened > limits.archives) {
                throw InputError(fmt::format("it has over {} archives, or they lie over {} deep",
                                             limits.archives, most_depth));
            }
            std::vector<std::string> escaping;
            for (auto& [name, held] : tree_of_archive(std::exchange(file, {}), path.filename(),
                                                      escaping, limits, decode)) {
                inner[path / name] = std::move(held);
            }
            if (!escaping.empty()) {
                throw InputError(fmt::format("{} has an entry that lies outside it: {}",
                                             path.filename().string(), escaping.front()));
            }
        }
        if (inner.empty()) {
            return files;
        }
        files.merge(inner);
    }
}

std::string zipped(const std::vector<std::pair<std::string, std::string>>& files) {
    const Utf8Locale locale;
    std::string bytes;
    const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(),
                                                             archive_write_free);
    const auto require = [&](la_ssize_t status) {
        if (status < ARCHIVE_WARN) {
            throw MachineError(
                fmt::format("cannot write a zip: {}", archive_error_string(writer.get())));
        }
    };
    const auto append = [](archive*, void* target, const void* block, std::size_t size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(block), size);
        return static_cast<la_ssize_t>(size);
    };
    require(archive_write_set_format_zip(writer.get()));
    require(archive_write_set_bytes_in_last_block(writer.get(), 1));
    require(archive_write_open(writer.get(), &bytes, nullptr, append, nullptr));
    for (const auto& [name, content] : files) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                             archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
        archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size()));
        archive_entry_set_mtime(entry.get(), unix_now(), 0);
        require(archive_write_header(writer.get(), entry.get()));
        require(archive_write_data(writer.get(), content.data(), content.size()));
    }
    require(archive_write_close(writer.get()));
    return bytes;
}

} // namespace espgrade
