#include "harness/cli/last_profile.hpp"

#include "harness/support/digest.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/folders.hpp"
#include "leaderboard/records/profile_json.hpp"
#include "leaderboard/views/profile_changes.hpp"

#include <nlohmann/json.hpp>

namespace espgrade {

void compare_with_last_profile(const fs::path& file, const std::string& task, Profile& profile) {
    const fs::path cache = user_cache_folder();
    if (cache.empty()) {
        return;
    }
    const fs::path kept = cache / "profiles" /
                          (digest_of({fs::weakly_canonical(fs::absolute(file)), task}) + ".json");
    try {
        if (const std::optional<std::string> text = read_untrusted_file(kept, mebibyte)) {
            profile.changes = changes_between(profile_from_json(Json::parse(*text)), profile);
        }
    } catch (const std::exception&) {
        profile.changes.clear(); // A damaged file is as good as none.
    }
    const Profile summary{.case_name = profile.case_name,
                          .device = profile.device,
                          .speed = profile.speed,
                          .kernels = profile.kernels,
                          .advice = profile.advice};
    try {
        make_folder(kept.parent_path());
        write_file(kept, json_text(profile_to_json(summary)));
    } catch (const std::runtime_error&) {
        return; // A full cache must not cost the student their profile.
    }
}

} // namespace espgrade
