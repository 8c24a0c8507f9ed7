#include "harness/run/shared_region.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <ranges>

namespace espgrade {

SharedRegion::SharedRegion(std::size_t bytes)
    : file_(memfd_create("espgrade", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
    void* start = MAP_FAILED;
    if (file_ && ftruncate(file_.get(), static_cast<off_t>(bytes)) == 0 &&
        fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0) {
        start =
            mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file_.get(), 0);
    }
    if (start == MAP_FAILED) {
        throw_system_failure("make shared memory");
    }
    bytes_ = {static_cast<std::byte*>(start), bytes};
}

SharedRegion::~SharedRegion() { munmap(bytes_.data(), bytes_.size()); }

std::span<std::uint32_t> SharedRegion::words(std::size_t from, std::size_t to) const {
    return {reinterpret_cast<std::uint32_t*>(bytes_.data() + from), (to - from) / sizeof(float)};
}

void SharedRegion::reset(const Layout& layout) {
    std::ranges::fill(words(0, layout.map), guard_word);
    std::memset(&bytes_[layout.map], 0, layout.map_end - layout.map);
    std::ranges::fill(words(layout.map_end, layout.end), guard_word);
}

void SharedRegion::write_atoms(std::span<const sAtom> atoms) {
    std::memcpy(&bytes_[Layout::atoms], atoms.data(), atoms.size_bytes());
}

std::span<const float> SharedRegion::map(const Layout& layout) const {
    return {reinterpret_cast<const float*>(&bytes_[layout.map]),
            (layout.map_end - layout.map) / sizeof(float)};
}

std::optional<std::string> SharedRegion::stray_write(const Layout& layout) const {
    // Each band is searched outwards from the buffer that it guards.
    std::optional<std::string> nearest;
    const auto search = [&](auto band, const char* place) {
        const auto hit = std::ranges::find_if(band, [](auto word) { return word != guard_word; });
        if (!nearest && hit != band.end()) {
            nearest = counted(static_cast<std::size_t>(hit - band.begin()) + 1, "float") + place;
        }
    };
    const std::size_t between = layout.map - guard_bytes / 2;
    search(words(layout.map_end, layout.end), " past the end of grid");
    search(words(between, layout.map) | std::views::reverse, " before the start of grid");
    search(words(layout.atoms_end, between), " past the end of atoms");
    search(words(0, Layout::atoms) | std::views::reverse, " before the start of atoms");
    return nearest;
}

std::optional<std::size_t> SharedRegion::changed_atom(std::span<const sAtom> atoms) const {
    const std::span<const std::byte> given = std::as_bytes(atoms);
    const auto changed = std::ranges::mismatch(given, bytes_.subspan(Layout::atoms)).in1;
    if (changed == given.end()) {
        return std::nullopt;
    }
    return static_cast<std::size_t>(changed - given.begin()) / sizeof(sAtom);
}

} // namespace espgrade
