#include "harness/cli/course_view.hpp"

#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

Setup chosen_setup(const History& history, const Course& course, const std::string& device) {
    std::vector<Setup> setups = setups_by_precedence(history);
    const std::string settings = settings_digest(course);
    std::ranges::stable_partition(setups,
                                  [&](const Setup& setup) { return setup.settings == settings; });
    std::vector<std::string> devices;
    for (const Setup& setup : setups) {
        if (std::ranges::find(devices, setup.device) == devices.end()) {
            devices.push_back(setup.device);
        }
    }
    const auto named = [&](const std::string& name) {
        return std::ranges::find_if(setups, [&](const Setup& setup) {
            return contains(ascii_lower(setup.device), ascii_lower(name));
        });
    };
    auto chosen = named(device.empty() ? course.timing.grading_device : device);
    if (chosen == setups.end() && !device.empty()) {
        throw InputError(fmt::format("--device {}: nothing was graded on such a device. There are "
                                     "results from: {}",
                                     device, devices.empty() ? "none" : join(devices, "; ")));
    }
    if (setups.empty()) {
        return {};
    }
    chosen = chosen == setups.end() ? setups.begin() : chosen;
    if (chosen->settings != settings) {
        tell("The cases, flags or limits have changed since these results; run `espgrade grade`.");
    }
    if (devices.size() > 1 && device.empty()) {
        tell(fmt::format("--device chooses among the results from: {}", join(devices, "; ")));
    }
    return *chosen;
}

} // namespace

CourseView::CourseView(const ViewOptions& options)
    : course(read_course(options.course)), store(options.course / database_file_name),
      history(store.history()),
      standings(
          standings_in(chosen_setup(history, course, options.device), history, course.rubric)) {}

} // namespace espgrade
