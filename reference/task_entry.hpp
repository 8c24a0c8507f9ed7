// The function that a compiled task exports. problem.h ends by including this, once it has defined
// Problem, Answer, Failure and the functions that view a TaskFrame as those.
#pragma once

#include <cstdio>

extern "C" [[gnu::used, gnu::visibility("default")]] inline void
espgrade_task(const espgrade::TaskRequest* request, std::byte* memory, espgrade::TaskReply* reply) {
    using namespace espgrade;
    const auto* frames = reinterpret_cast<const TaskFrame*>(memory);
    reply->traits = task_traits;
    Cause cause;
    try {
        ::Problem problem = problem_in(*frames, memory);
        if (request->step == TaskStep::make_inputs) {
            Random random(frames->seed);
            make_inputs(problem, random);
        } else if (request->step == TaskStep::solve) {
            run_solve(problem, answer_in(*frames, memory));
        } else if (request->step == TaskStep::describe) {
            describe_buffer(request->described_buffer, *reply);
        } else if (request->step == TaskStep::check) {
            cause.text = run_check(failure_in(*frames, memory));
        } else if (request->step == TaskStep::find_cause && likely_cause != nullptr) {
            std::vector<Failure> failures;
            std::transform(frames, frames + request->frames, std::back_inserter(failures),
                           [&](const TaskFrame& frame) { return failure_in(frame, memory); });
            cause = likely_cause(failures);
        }
    } catch (const std::exception& error) {
        reply->has_failed = true;
        cause.text = error.what();
    }
    std::snprintf(reply->code.data(), reply->code.size(), "%s", cause.code.c_str());
    std::snprintf(reply->text.data(), reply->text.size(), "%s", cause.text.c_str());
}
