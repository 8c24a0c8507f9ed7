#include "harness/run/shared_region.hpp"

#include "harness/support/errors.hpp"

#include <fcntl.h>
#include <sys/mman.h>

namespace espgrade {

SharedRegion::SharedRegion(std::size_t bytes, Paging paging)
    : file_(memfd_create("espgrade", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
    void* start = MAP_FAILED;
    if (file_ && ftruncate(file_.get(), static_cast<off_t>(bytes)) == 0 &&
        fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0) {
        start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_SHARED | (paging == Paging::at_once ? MAP_POPULATE : 0), file_.get(), 0);
    }
    if (start == MAP_FAILED) {
        throw_system_failure("make shared memory");
    }
    bytes_ = {static_cast<std::byte*>(start), bytes};
}

SharedRegion::~SharedRegion() { munmap(bytes_.data(), bytes_.size()); }

} // namespace espgrade
