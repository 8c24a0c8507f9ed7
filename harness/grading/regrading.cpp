#include "harness/grading/regrading.hpp"

#include "harness/course/course_file.hpp"
#include "harness/support/scratch.hpp"

namespace espgrade {

History store_regrade(const fs::path& folder, Harvest harvest, RegradeMode mode,
                      const Notify& notify, const std::function<void(Store&)>& settle_ranks) {
    const Scratch scratch;
    if (mode == RegradeMode::preview) {
        open_store(folder, notify).copy_to(scratch.path() / database_file_name);
    }
    Store store = open_store(mode == RegradeMode::preview ? scratch.path() : folder, notify);
    harvest.is_regrade = true;
    store.add_harvest(harvest, unix_now());
    settle_ranks(store);
    return store.history();
}

} // namespace espgrade
