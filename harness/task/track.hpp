// A track is a way to write a solution: in CUDA, in C++ for the processor, or in OpenCL. What
// differs between tracks is data in one table, so that other code need not ask which one it is on.
// How a solution is compiled and run is in harness/compile/backend.hpp.
#pragma once

#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/records/result.hpp"

#include <functional>

namespace espgrade {

enum class Track : std::uint8_t { cuda, cpu, opencl };
template <> inline constexpr std::array enum_names<Track>{"cuda", "cpu", "opencl"};

inline constexpr std::array all_tracks{Track::cuda, Track::cpu, Track::opencl};
constexpr Track default_track = Track::cuda;

/// OpenCL's host code has this name among a solution's sources, whatever the student called it.
constexpr const char* opencl_host_name = "host.cpp";

/// Oclgrind interprets each instruction, at about a million evaluations in ten seconds.
constexpr double most_work_for_oclgrind = 1e5;

struct TrackInfo {
    /// The files of a solution, in the order of its Sources. The student names the first one. The
    /// last one holds the host code, which defines the task's function.
    Words files;
    Words suffixes;   ///< Those that the first file may have.
    Track host_track; ///< The track in whose language the host code is written.
    Target target;    ///< Where code is graded, unless something has to stand in for a GPU.

    std::string compiler;  ///< For the host code.
    Words flags{};         ///< For the first file, unless the task sets others.
    std::string library{}; ///< The one whose headers a solution may include, if any.
    /// An assignment can name a GPU architecture and a C++ standard, and without a GPU, the
    /// emulator runs the code.
    bool uses_nvcc = false;

    /// A task needs no section for this track. A yardstick is enough, and the cases and thresholds
    /// then come from the other track.
    std::optional<Track> defaults_from{};
    /// Set if the sanitizer is so slow that the added cases have to be smaller than usual.
    std::optional<double> most_sanitized_work{};

    /// A pattern for headers that students often include by mistake, and what to tell them.
    std::pair<std::string, std::string> mistaken_headers{};
    /// CUDA's words, which our messages are written in, and what this track calls the same things.
    std::vector<std::pair<std::string, std::string>> words{};

    [[nodiscard]] bool uses_gpu() const { return target == Target::gpu; }
    /// Whether the kernels have a file of their own, which the device's driver builds at run time.
    [[nodiscard]] bool has_host_file() const { return files.size() > 1; }
    [[nodiscard]] std::size_t host_index() const { return files.size() - 1; }
};

const TrackInfo& info_of(Track track);

/// ".cu", ".cpp" or ".cl"
inline std::string source_suffix(Track track) { return info_of(track).suffixes.front(); }
inline std::string yardstick_file(Track track) { return "yardstick" + source_suffix(track); }
/// "kernel.cu", "kernel.cpp" or "kernel.cl"
inline std::string solution_name(Track track) { return info_of(track).files.front(); }

/// Replaces CUDA's words by the track's own: "work-group" for "block" in OpenCL, and so on.
std::string in_track_words(Track track, std::string text);

/// The track that the file's suffix belongs to, in any letter case.
std::optional<Track> track_of(const fs::path& file);

/// Whether the file holds only kernels, as a .cl file does, and so needs host code beside it.
bool needs_host_file(const fs::path& file);
/// "yardstick_host.cpp" for "yardstick.cl".
std::string own_host_file(const fs::path& kernel);
/// For NAME.cl, the first of NAME_host.cpp, NAME.cpp and host.cpp that lies beside it. Returns
/// nothing for a file that needs no host code.
std::optional<fs::path> host_file_beside(const fs::path& file);
/// One of a task's or of espgrade's own programs: `file`, and its own_host_file() if it needs one.
Sources program_sources(const std::string& file,
                        const std::function<std::string_view(const std::string&)>& text_of_file);

} // namespace espgrade
