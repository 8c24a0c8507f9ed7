#include "harness/emulator/access.hpp"

#include "harness/emulator/skipped_kernels.hpp"
#include "harness/emulator/threads.hpp"
#include "harness/emulator/traffic.hpp"

#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <cstring>

namespace espgrade::emulator {
namespace {

struct Range {
    std::uintptr_t start = 0;
    std::size_t bytes = 0;

    [[nodiscard]] bool holds(const void* address) const {
        return reinterpret_cast<std::uintptr_t>(address) - start < bytes;
    }
};

struct Image {
    Range whole;
    Range variables;
};

struct LostWrite {
    void* address;
    std::vector<std::byte> before;
};

Image image;
Range closure_range;
/// Arguments that point at the host's static variables, which the image would otherwise excuse.
std::vector<const void*> host_arguments;
std::vector<LostWrite> lost_writes;
std::vector<Reference> references;

Image submission_image() {
    Image found;
    const auto visit = [](dl_phdr_info* library, std::size_t, void* result) {
        if (!std::string_view(library->dlpi_name).ends_with("/module.so")) {
            return 0;
        }
        // The segments come in ascending order, and the variables last.
        for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
            if (segment.p_type == PT_LOAD) {
                *static_cast<Image*>(result) = {
                    {library->dlpi_addr, segment.p_vaddr + segment.p_memsz},
                    {library->dlpi_addr + segment.p_vaddr, segment.p_memsz}};
            }
        }
        return 1;
    };
    dl_iterate_phdr(visit, &found);
    return found;
}

std::string buffer_name(const Buffer& buffer) {
    return fmt::format("{} ({} bytes)", buffer.name != nullptr ? buffer.name : "a buffer",
                       buffer.bytes);
}

void check_host_access(const Access& access, Buffer& buffer) {
    if (buffer.is_host_visible()) {
        if (buffer.is_freed) {
            fail("invalid_access",
                 fmt::format("{{0}}: host code {} memory that has been freed.",
                             access.writes() ? "writes" : "reads"),
                 access.site);
        }
        if (buffer.belongs_to_caller && !buffer.holds(access.address, access.bytes)) {
            fail("invalid_access",
                 fmt::format("{{0}}: host code {} outside {}.",
                             access.writes() ? "writes" : "reads", buffer_name(buffer)),
                 access.site);
        }
        if (!access.writes()) {
            before_host_reads(buffer);
        }
        return;
    }
    if (!buffer.is_symbol()) {
        fail("device_pointer_on_host", "Segmentation fault", access.site);
    }
    // On a GPU the host has a copy of its own, which no kernel sees.
    if (access.writes() && buffer.holds(access.address, access.bytes)) {
        std::byte* const first = buffer.start + buffer.offset_of(access.address);
        lost_writes.push_back({first, {first, first + access.bytes}});
        report("host_writes_symbol",
               fmt::format("{{0}}: host code assigns to {}, which no kernel sees. Use "
                           "cudaMemcpyToSymbol.",
                           buffer.name),
               access.site);
    }
}

void check_access_outside_arena(const Access& access) {
    for (const auto& [address, bytes, name] : references) {
        if (Range{reinterpret_cast<std::uintptr_t>(address), bytes}.holds(access.address)) {
            fail("invalid_access",
                 fmt::format("{{0}}: invalid {}. The kernel's parameter {} is a reference, and so "
                             "points to the host's memory. Pass it by value.",
                             describe(access, nullptr), name),
                 access.site);
        }
    }
    if (belongs_to_threads(access.address) || closure_range.holds(access.address) ||
        (image.whole.holds(access.address) &&
         std::ranges::find(host_arguments, access.address) == host_arguments.end())) {
        return;
    }
    const bool is_null = Range{0, std::size_t{1} << 24}.holds(access.address);
    fail("invalid_access",
         fmt::format("{{0}}: invalid {}. {}", describe(access, nullptr),
                     is_null ? "The pointer is null."
                             : "The address is not on the device: the kernel was given a pointer "
                               "to the host's memory, or an index is far out of range."),
         access.site);
}

void report_out_of_bounds(const Access& access, const Buffer& buffer) {
    const auto offset = static_cast<std::ptrdiff_t>(buffer.offset_of(access.address));
    const std::size_t distance =
        offset < 0 ? -offset : std::max<std::size_t>(offset, buffer.bytes) - buffer.bytes;
    // A GPU notices only what misses all of a kernel's shared memory, and nothing in constant.
    const bool goes_unseen =
        buffer.space == Space::constant ||
        (buffer.space == Space::shared && distance < shared_bytes_beside(buffer));
    const char* code = goes_unseen ? "stray_read" : "invalid_read";
    const bool is_fatal = access.writes() || buffer.is_freed;
    // On a GPU the read would get a part of another array, and no harmless zero.
    if (goes_unseen && buffer.space == Space::shared && !is_fatal) {
        std::memset(buffer.start + offset, filling_byte(new_memory), access.bytes);
    }
    if (!is_fatal && !is_unreported(code)) {
        return;
    }
    const std::string text =
        fmt::format("{{0}}: invalid {}. The address is {} {}.", describe(access, &buffer),
                    buffer.is_freed ? "in memory that has been freed:"
                    : offset < 0    ? fmt::format("{} bytes before the start of", distance)
                    : distance == 0 ? "just past the end of"
                                    : fmt::format("{} bytes past the end of", distance),
                    buffer_name(buffer));
    if (is_fatal) {
        fail("invalid_access", text, access.site);
    }
    report(code, text, access.site);
}

} // namespace

void check_access(const Access& access) {
    Buffer* const buffer = buffer_near(access.address);
    if (!on_device) {
        if (buffer != nullptr) {
            check_host_access(access, *buffer);
        }
        return;
    }
    settle_global_read();
    if (is_traced_warp && buffer != nullptr) {
        trace(access, *buffer);
    }
    if (buffer == nullptr) {
        check_access_outside_arena(access);
    } else if (buffer->space == Space::pageable) {
        fail("invalid_access",
             fmt::format("{{0}}: invalid {}. {} is in the host's memory, which a kernel cannot "
                         "reach. Allocate a buffer with cudaMalloc, copy with cudaMemcpy, and give "
                         "the kernel that buffer.",
                         describe(access, buffer), buffer->name),
             access.site);
    } else if (!buffer->holds(access.address, access.bytes)) {
        report_out_of_bounds(access, *buffer);
    } else if (buffer->space == Space::shared) {
        track_shared(access, *buffer);
    } else if (buffer->space == Space::constant && access.writes()) {
        fail("invalid_access",
             fmt::format("{{0}}: invalid {}. Kernels cannot change {}.", describe(access, buffer),
                         buffer->name),
             access.site);
    } else if (!buffer->words.empty()) {
        track_global(access, *buffer);
    }
}

void settle_accesses() {
    settle_global_read();
    settle_shared_write();
}

void prepare_checks(const __espgrade::Kernel& kernel, const std::vector<Reference>& passed) {
    references = passed;
    for (; !lost_writes.empty(); lost_writes.pop_back()) {
        const LostWrite& write = lost_writes.back();
        std::memcpy(write.address, write.before.data(), write.before.size());
    }
    closure_range = {reinterpret_cast<std::uintptr_t>(kernel.closure), kernel.closure_bytes};
    image = image.whole.bytes > 0 ? image : submission_image();
    host_arguments.clear();
    for (std::size_t at = 0; at + sizeof(void*) <= kernel.closure_bytes; at += sizeof(void*)) {
        const void* argument = nullptr;
        std::memcpy(static_cast<void*>(&argument), static_cast<const char*>(kernel.closure) + at,
                    sizeof argument);
        const Buffer* buffer = buffer_near(argument);
        if (image.variables.holds(argument)) {
            host_arguments.push_back(argument);
        } else if (buffer != nullptr && buffer->start == argument && buffer->is_symbol() &&
                   !buffer->address_was_taken) {
            fail("invalid_access",
                 fmt::format("Host code passes {} to a kernel, but on the host that name is no "
                             "device address. Use it in the kernel directly, or through "
                             "cudaGetSymbolAddress.",
                             buffer->name),
                 nullptr);
        }
    }
}

std::string describe(const Access& access, const Buffer* buffer) {
    const Space space = buffer != nullptr ? buffer->space : Space::global;
    return fmt::format("{} {} of {} bytes by {}",
                       space == Space::shared     ? "shared"
                       : space == Space::constant ? "constant"
                                                  : "global",
                       access.writes() ? "write" : "read", access.bytes, running_thread());
}

bool is_static_variable(const void* address) { return submission_image().variables.holds(address); }

} // namespace espgrade::emulator
