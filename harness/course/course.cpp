#include "harness/course/course.hpp"

#include "harness/support/errors.hpp"

#include <fmt/format.h>

namespace espgrade {

const Assignment* Course::find(std::string_view name) const {
    const auto found = std::ranges::find(assignments, name, &Assignment::name);
    return found != assignments.end() ? &*found : nullptr;
}

const Assignment& Course::chosen(std::string_view name) const {
    if (const Assignment* found =
            name.empty() && !has_several() ? assignments.data() : find(name)) {
        return *found;
    }
    const std::string names = join(mapped(assignments, &Assignment::name), ", ");
    throw InputError(
        name.empty() ? "say with --assignment which of these is meant: " + names
                     : fmt::format("there is no assignment '{:.100}'. There are: {}", name, names));
}

std::string Course::title_for(const Assignment& assignment) const {
    return has_several() ? fmt::format("{}, {}: {}", title, assignment.name, assignment.title)
                         : title;
}

std::string problem_with_name(std::string_view name) {
    return !name.empty() && first_group(name, R"(^([A-Za-z0-9][\w.-]{0,39})$)") == name &&
                   name != "task"
               ? ""
               : "has to be up to 40 letters without accents, digits, dots, - and _, such as lab1, "
                 "and not \"task\"";
}

} // namespace espgrade
