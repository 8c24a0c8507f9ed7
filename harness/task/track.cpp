#include "harness/task/track.hpp"
#include <regex>

namespace espgrade {

const TrackInfo& info_of(Track track) {
    static const std::array<TrackInfo, all_tracks.size()> tracks{
        TrackInfo{.files = {"kernel.cu"},
                  .suffixes = {".cu"},
                  .host_track = Track::cuda,
                  .target = Target::gpu,
                  .compiler = "nvcc",
                  .flags = {"-O3"},
                  .library = "CUDA",
                  .uses_nvcc = true},
        TrackInfo{.files = {"kernel.cpp"},
                  .suffixes = {".cpp", ".cc", ".cxx"},
                  .host_track = Track::cpu,
                  .target = Target::cpu,
                  .compiler = "g++",
                  .flags = {"-O3", "-march=native", "-fopenmp", "-fno-math-errno"},
                  .mistaken_headers = {"^cuda",
                                       "This is CUDA code, so the file's name has to end in .cu."}},
        TrackInfo{.files = {"kernel.cl", opencl_host_name},
                  .suffixes = {".cl"},
                  .host_track = Track::cpu,
                  .target = Target::gpu,
                  .compiler = "g++",
                  .library = "OpenCL",
                  .defaults_from = Track::cuda,
                  .most_sanitized_work = most_work_for_oclgrind,
                  .mistaken_headers = {"^(Open)?CL/",
                                       "There is no {} here. CL/cl.h is included for you, and the "
                                       "C++ classes are in CL/opencl.hpp where that is installed."},
                  .words = {{"block", "work-group"},
                            {"thread", "work-item"},
                            {"multiprocessor", "compute unit"}}}};
    return tracks.at(static_cast<std::size_t>(track));
}

std::string in_track_words(Track track, std::string text) {
    for (const auto& [in_cuda, own] : info_of(track).words) {
        // Whole words only, as the text may have a student's names in it.
        text = std::regex_replace(text, std::regex(R"(\b)" + std::string(in_cuda) + R"((?=s?\b))"),
                                  std::string(own));
    }
    return text;
}

std::optional<Track> track_of(const fs::path& file) {
    const std::string suffix = ascii_lower(file.extension().string());
    for (const Track track : all_tracks) {
        if (std::ranges::count(info_of(track).suffixes, suffix) > 0) {
            return track;
        }
    }
    return std::nullopt;
}

bool needs_host_file(const fs::path& file) {
    const std::optional<Track> track = track_of(file);
    return track && info_of(*track).has_host_file();
}

std::string own_host_file(const fs::path& kernel) { return kernel.stem().string() + "_host.cpp"; }

std::optional<fs::path> host_file_beside(const fs::path& file) {
    for (const std::string& name :
         {own_host_file(file), file.stem() == "kernel" ? "" : file.stem().string() + ".cpp",
          std::string(opencl_host_name)}) {
        if (std::error_code ignored;
            needs_host_file(file) && fs::is_regular_file(file.parent_path() / name, ignored)) {
            return file.parent_path() / name;
        }
    }
    return std::nullopt;
}

Sources program_sources(const std::string& file,
                        const std::function<std::string_view(const std::string&)>& text_of_file) {
    Sources sources{{file, std::string(text_of_file(file))}};
    if (needs_host_file(file)) {
        sources.push_back({opencl_host_name, std::string(text_of_file(own_host_file(file)))});
    }
    return sources;
}

} // namespace espgrade
