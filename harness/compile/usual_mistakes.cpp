#include "harness/compile/usual_mistakes.hpp"

#include "harness/support/pasted_code.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

void explain_removed_calls(std::string_view log, Feedback& feedback) {
    const auto undefined = [&](std::string_view names) {
        const std::string pattern = fmt::format(R"((?:error.*["']|Instruction ')({})["'])", names);
        return first_group(log, pattern.c_str());
    };
    if (const std::string name = undefined("__shfl(?:_up|_down|_xor)?|__any|__all|__ballot");
        !name.empty()) {
        feedback.add(NoteKind::cause, "removed_call",
                     fmt::format("CUDA has removed {0}. Use {0}_sync, whose first argument is the "
                                 "mask of the lanes that take part: 0xffffffff for a whole warp.",
                                 name));
    }
    if (const std::string name =
            undefined("cudaThread(?:Synchronize|[GS]etLimit|[GS]etCacheConfig)");
        !name.empty()) {
        feedback.add(NoteKind::cause, "removed_runtime_call",
                     fmt::format("CUDA has removed {}. Use {}.", name,
                                 replace_all(name, "Thread", "Device")));
    }
    if (!undefined("texture|surface|cuda(?:Unbind|Bind)(?:Texture|Surface)\\w*").empty() ||
        search_lines(log, "error: (texture|surface) is not a template")) {
        feedback.add(NoteKind::cause, "removed_textures",
                     "CUDA has removed texture references. Read through a const __restrict__ "
                     "pointer, or use a texture object.");
    }
}

std::string missing_header_advice(const std::string& header, Track track) {
    const TrackInfo& info = info_of(track);
    if (const auto& [pattern, advice] = info.mistaken_headers;
        !pattern.empty() && search_lines(header, pattern.c_str())) {
        return fmt::format(fmt::runtime(advice), header);
    }
    return fmt::format("{} is neither one of your files nor a header of the compiler{}, and no "
                       "other can be included.",
                       header, info.library.empty() ? "" : " or of " + info.library);
}

void explain_missing_definition(std::string_view log, const Sources& sources,
                                const Assignment& assignment, Feedback& feedback) {
    std::string name = first_group(log, "undefined reference to `([^']*)'");
    name = name.empty() ? first_group(log, "Unresolved extern \\w+ '([^']*)'") : name;
    name = plain_name(name);
    const Task& task = *assignment.task;
    if (name.empty() || name == task.function.name || (task.set_up && name == task.set_up->name)) {
        return;
    }
    const Note undefined{
        NoteKind::cause, "no_definition",
        task.takes_several_sources
            ? fmt::format("{} is declared, but none of your files defines it. Those are: {}. Files "
                          "in other folders, and files with a main that call {}, are left out.",
                          name, join(mapped(sources, &SourceFile::name), ", "), task.function.name)
            : fmt::format("{} is declared, but not defined. Only {} is compiled: if the "
                          "definition is in another file, #include that file.",
                          name, sources.front().name)};
    feedback.add(unlinked_library_note(name, assignment).value_or(undefined));
}

void explain_look_alike(const Sources& sources, Feedback& feedback) {
    for (const SourceFile& file : sources) {
        if (const std::optional<LookAlike> found = first_look_alike(file.text)) {
            feedback.add(NoteKind::cause, "look_alike",
                         fmt::format("{}:{}: the character {} only looks like {} and may have come "
                                     "with pasted text. Type it anew.",
                                     file.name, found->line, found->character, found->plain));
        }
    }
}

} // namespace

std::optional<Note> unlinked_library_note(std::string_view function, const Assignment& assignment) {
    for (const auto& [functions, name, flag] :
         {std::tuple("^cublas[A-Z]", "cuBLAS", "-lcublas"),
          {"^cufft[A-Z]", "cuFFT", "-lcufft"},
          {"^curand[A-Z]", "cuRAND", "-lcurand"},
          {"^cusparse[A-Z]", "cuSPARSE", "-lcusparse"},
          {"^cusolver[A-Z]", "cuSOLVER", "-lcusolver"},
          {"^cudnn[A-Z]", "cuDNN", "-lcudnn"},
          {"^nvrtc[A-Z]", "NVRTC", "-lnvrtc"},
          {"^cu(Init|Ctx|Device|Func|Launch|Mem|Module|Stream|Tensor)", "CUDA's driver library",
           "-lcuda"},
          {"^cblas_", "BLAS", "blas"},
          {"^fftwf?_", "FFTW", "-lfftw"}}) {
        if (search_lines(function, functions) && !contains(join(assignment.flags, " "), flag)) {
            return Note{NoteKind::cause, "unlinked_library",
                        fmt::format("{} is a part of {}, which the course's flags do not link. "
                                    "Write that step yourself.",
                                    function, name)};
        }
    }
    return std::nullopt;
}

void explain_usual_mistakes(std::string_view log, const Sources& sources,
                            const Assignment& assignment, Feedback& feedback) {
    explain_removed_calls(log, feedback);
    if (const std::string header = first_group(log, "fatal error: (.*): (?:No such|Permission)");
        !header.empty()) {
        feedback.add(NoteKind::cause, "missing_header",
                     missing_header_advice(header, assignment.track));
    }
    explain_missing_definition(log, sources, assignment, feedback);
    explain_look_alike(sources, feedback);
}

std::optional<std::string> uninitialised_variable(std::string_view warnings) {
    // Clang's words, with PoCL's or Clang's own start of the line.
    auto found = search_lines(
        warnings,
        R"(^(?:warning: )?(.*?:\d+):\d+: (?:warning: )?variable '(\w+)' is (used )?uninitialized)");
    if (const std::size_t start = warnings.find("uninitialized [-W");
        !found && start != std::string_view::npos) {
        const std::string_view rest = warnings.substr(warnings.rfind('\n', start) + 1);
        // Not "/usr/...": the compiler's own headers leave some variables unset on purpose.
        found = search_lines(rest,
                             R"(^(?!/usr/)(.*?:\d+):\d+: note: '(\w+)[^']*' (was )?declared here)");
        found =
            found ? found
                  : search_lines(rest, R"(^(?!/usr/)(.*?:\d+):\d+: warning: '(\w+).* used uninit)");
    }
    if (!found) {
        return std::nullopt;
    }
    return fmt::format(
        "{}: the compiler finds that {} can be read while it is uninitialised. A "
        "local variable starts with whatever was left in its place; give it a value.",
        found->at(1), found->at(2));
}

} // namespace espgrade
