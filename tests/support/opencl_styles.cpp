#include "tests/support/opencl_styles.hpp"

#include "harness/intake/sources.hpp"
#include "leaderboard/views/result_view.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

constexpr const char* usual_opencl_body =
    R"(static cl_kernel kernel = clCreateKernel(program, "potential", NULL); set(kernel); run(queue, kernel);)";

/// The usual solution, with `changed` in place of `usual` in its kernel.
Sources with_changed_kernel(std::string_view usual, std::string_view changed) {
    Sources sources = opencl_solution(usual_opencl_body);
    sources.front().text = replace_all(sources.front().text, usual, changed);
    return sources;
}

Sources with_more_host_code(std::string_view code) {
    return opencl_solution(fmt::format("{}\n{}", usual_opencl_body, code));
}

std::vector<OpenClStyle> styles_of_errors() {
    using enum Verdict;
    const char* bad_call = "clSetKernelArg(kernel, 9, 4, &nAtoms)";
    return {
        {"ignores_an_error", with_more_host_code(fmt::format("{};", bad_call)), runtime_error,
         "clSetKernelArg at host.cpp:2 failed with CL_INVALID_ARG_INDEX, and nothing checked it"},
        {"stores_an_error_unread", with_more_host_code(fmt::format("cl_int error = {};", bad_call)),
         runtime_error, "and nothing checked it"},
        {"prints_a_harmless_error",
         with_more_host_code(
             fmt::format(R"(cl_int error = 0; error |= {}; if (error) puts("no");)", bad_call)),
         accepted},
        {"exits_on_an_error", with_more_host_code(fmt::format("if ({}) exit(1);", bad_call)),
         runtime_error, "failed with CL_INVALID_ARG_INDEX."},
        {"returns_on_an_error",
         opencl_solution(
             R"(cl_int error; cl_kernel kernel = clCreateKernel(program, "typo", &error);
             if (error != CL_SUCCESS) return;
             set(kernel); run(queue, kernel);)"),
         runtime_error, "no kernel of that name"},
        {"uses_a_kernel_that_was_not_made",
         opencl_solution(replace_all(usual_opencl_body, "potential", "typo")), runtime_error,
         "clCreateKernel at host.cpp:1 failed with CL_INVALID_KERNEL_NAME"},
        {"falls_back_on_another_kernel",
         opencl_solution(R"(cl_kernel kernel = clCreateKernel(program, "faster", NULL);
             if (!kernel) kernel = clCreateKernel(program, "potential", NULL);
             set(kernel); run(queue, kernel); clReleaseKernel(kernel);)"),
         accepted},
        {"is_wrong_after_a_second_try",
         opencl_solution(
             R"(static cl_kernel kernel = clCreateKernel(program, "potential", NULL); gs *= 2; set(kernel);
             const size_t huge = 1 << 20;
             if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &huge, &huge, 0, NULL, NULL)) run(queue, kernel);)"),
         wrong_answer},
        {"releases_the_grid", with_more_host_code("clReleaseMemObject(grid);"), runtime_error,
         "clReleaseMemObject at host.cpp:2 would free"},
        {"passes_a_buffer_for_its_address",
         with_more_host_code("clSetKernelArg(kernel, 4, sizeof grid, grid);"), runtime_error,
         "host.cpp:2 failed with CL_INVALID_ARG_VALUE"},
        {"has_a_typo_on_the_host", with_more_host_code("typo();"), compile_error, "host.cpp:2:"},
        {"lacks_the_queue",
         {opencl_solution("").front(),
          {"host.cpp", "void coulomb(cl_mem, int, float, int, cl_mem) {}"}},
         compile_error,
         "wanted: void coulomb(cl_command_queue queue"},
    };
}

std::vector<OpenClStyle> styles_of_host_code() {
    using enum Verdict;
    return {
        {"retains_what_it_releases",
         with_more_host_code("clRetainMemObject(grid); clReleaseMemObject(grid);"
                             "clRetainCommandQueue(queue); clReleaseCommandQueue(queue);"),
         accepted},
        {"writes_through_a_sub_buffer",
         opencl_solution(
             fmt::format(R"(cl_buffer_region all = {{0, sizeof(float) * gSize * gSize * gSize}};
             grid = clCreateSubBuffer(grid, 0, CL_BUFFER_CREATE_TYPE_REGION, &all, NULL);
             {} clFinish(queue); clReleaseMemObject(grid);)",
                         usual_opencl_body)),
         accepted},
        {"copies_through_mapped_memory",
         opencl_solution(fmt::format(R"(const size_t bytes = nAtoms * sizeof(sAtom);
             void* mapped = clEnqueueMapBuffer(queue, atoms, CL_TRUE, CL_MAP_READ, 0, bytes, 0, NULL, NULL, NULL);
             cl_mem copy = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, mapped, NULL);
             clEnqueueUnmapMemObject(queue, atoms, mapped, 0, NULL, NULL);
             atoms = copy; {} clReleaseMemObject(copy);)",
                                     usual_opencl_body)),
         accepted},
        {"builds_a_program_of_its_own",
         opencl_solution(fmt::format(R"(static cl_program own = [&] {{
                 static char text[9999]; const char* source = text;
                 fread(text, 1, sizeof text, fopen("kernel.cl", "r"));
                 cl_program made = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
                 clBuildProgram(made, 0, NULL, "-cl-mad-enable", NULL, NULL);
                 return made; }}();
             program = own; {})",
                                     usual_opencl_body)),
         accepted},
        {"copies_rectangles_and_images",
         opencl_solution(fmt::format(
             R"(const size_t size = gSize, none[3] = {{}}, rows[3] = {{4 * size, size, size}}, pixels[3] = {{1, 1, 1}};
             const cl_image_format format = {{CL_RGBA, CL_FLOAT}};
             cl_mem image = clCreateImage2D(context, CL_MEM_READ_WRITE, &format, 1, 1, 0, NULL, NULL);
             clEnqueueCopyBufferToImage(queue, atoms, image, 0, none, pixels, 0, NULL, NULL);
             cl_mem callers = grid;
             grid = clCreateBuffer(context, CL_MEM_READ_WRITE, 4 * size * size * size, NULL, NULL); {}
             clEnqueueCopyBufferRect(queue, grid, callers, none, none, rows, 0, 0, 0, 0, 0, NULL, NULL);
             clFinish(queue); clReleaseMemObject(grid); clReleaseMemObject(image);)",
             usual_opencl_body)),
         accepted},
        {"releases_a_busy_queue",
         opencl_solution(fmt::format("queue = clCreateCommandQueue(context, device, 0, NULL); {} "
                                     "clReleaseCommandQueue(queue);",
                                     usual_opencl_body)),
         accepted},
        {"launches_for_show",
         opencl_solution(
             R"(static cl_kernel kernel = clCreateKernel(program, "potential", NULL); set(kernel);
             run(queue, kernel);
             const size_t size = gSize, row[3] = {size, 1, 1};
             for (size_t i = 0; i < size * size; ++i) {
                 const size_t offset[3] = {0, i % size, i / size};
                 clEnqueueNDRangeKernel(queue, kernel, 3, offset, row, row, 0, NULL, NULL);
             })"),
         not_parallel, "every launch of several work-groups is left out"},
    };
}

std::vector<OpenClStyle> styles_of_kernels() {
    using enum Verdict;
    const std::string store = "grid[(z * gSize + y) * gSize + x] = sum;";
    Sources with_header = with_changed_kernel("kernel void", "#include \"util.h\"\nkernel void");
    Sources with_early_return = read_sources(opencl_samples().at("local-tiles").path);
    with_early_return.front().text =
        replace_all(with_early_return.front().text, "float sum = 0;",
                    "float sum = 0; if (i >= gSize * gSize * gSize) return;");
    with_header.push_back({"util.h", "\n\nfloat helper(void) { return typo; }\n"});
    return {
        {"has_a_typo_in_a_header", with_header, compile_error, "util.h:3:"},
        {"has_a_typo_in_the_kernel", with_changed_kernel("// verdict: accepted", "typo x;"),
         compile_error, "kernel.cl:2:"},
        {"includes_the_hosts_header",
         with_changed_kernel("kernel void", "#include \"coulomb.h\"\nkernel void"), compile_error,
         "for the host code alone"},
        {"uses_a_newer_language",
         with_changed_kernel(store, "work_group_barrier(CLK_LOCAL_MEM_FENCE);" + store), accepted},
        {"returns_before_a_barrier", with_early_return, data_race, "reach this barrier"},
        {"defines_the_atom_itself",
         with_changed_kernel("kernel void",
                             "typedef struct { float x, y, z, w; } sAtom;\nkernel void"),
         accepted},
        {"adds_by_compare_and_swap",
         with_changed_kernel(
             store,
             R"(volatile global int* to = (volatile global int*)&grid[(z * gSize + y) * gSize + x];
             volatile global int* first = (volatile global int*)grid;
             int seen = *first; atomic_cmpxchg(first, seen, seen);
             do seen = *to; while (atomic_cmpxchg(to, seen, as_int(as_float(seen) + sum)) != seen);)"),
         accepted},
        {"races_in_global_memory", with_changed_kernel(store, store + " grid[0] += sum;"),
         data_race, "race in global memory"},
        {"skips_a_barrier",
         with_changed_kernel(store, store + " if (x > 0) barrier(CLK_GLOBAL_MEM_FENCE);"),
         data_race, "reach this barrier"},
        {"writes_far_away", with_changed_kernel(store, store + " grid[(size_t)gSize << 38] = 0;"),
         memory_error, "invalid global write of 4 bytes by work-item (0,0,0)"},
    };
}

/// A limit or a trick of PoCL or of Oclgrind is no fault, and none of Oclgrind's reports is lost.
std::vector<OpenClStyle> styles_that_test_the_checkers() {
    using enum Verdict;
    const std::string start = "float sum = 0;";
    const std::string store = "grid[(z * gSize + y) * gSize + x] = sum;";
    const std::string copy =
        "local float4 first[1]; event_t copied = async_work_group_copy(first, atoms, 1, 0);";
    const std::string lookup =
        "float table[4096]; for (int i = 0; i < 8; ++i) table[(x + 600 * i) % 4096] = 0;"
        "barrier(CLK_LOCAL_MEM_FENCE); float sum = table[(x + 600 * (nAtoms % 8)) % 4096];";
    Sources with_private_array = with_changed_kernel(start, lookup + "if (x >= gSize) return;");
    with_private_array.back().text = replace_all(
        with_private_array.back().text, "all[3] = {size, size, size}, row[3] = {size, 1, 1}",
        "row[3] = {size == 2 ? 1024 : size, 1, 1}, all[3] = {row[0], size, size}");
    Sources with_local_argument = with_more_host_code("");
    with_local_argument.front().text = replace_all(with_local_argument.front().text, "float* grid",
                                                   "float* grid, local float* room");
    with_local_argument.back().text =
        replace_all(with_local_argument.back().text, "set(kernel);",
                    "set(kernel); clSetKernelArg(kernel, 5, 64 << 20, NULL);");
    return {
        {"never_awaits_a_copy", with_changed_kernel(start, copy + start), data_race,
         "wait_group_events"},
        {"awaits_a_copy",
         with_changed_kernel(start, copy + "wait_group_events(1, &copied);" + start), accepted},
        {"keeps_a_value_for_one_item",
         with_changed_kernel(store, "local float kept[1]; for (int twice = 0; twice < 2; ++twice) "
                                    "if (x == 0 && y < gSize) { " +
                                        store + " kept[0] = sum; } if (x == 0) sum = kept[0];" +
                                        store),
         accepted},
        {"has_large_private_arrays", with_private_array, accepted},
        {"has_too_much_local_memory", with_local_argument, runtime_error,
         "bytes of local memory, where this device allows"},
        {"leaves_the_sum_unset", with_changed_kernel(start, "float sum; sum += 1;"), wrong_answer,
         "kernel.cl:7: the compiler finds that sum can be read while it is uninitialised"},
        {"adds_to_a_new_buffer",
         [&] {
             Sources sources = opencl_solution(fmt::format(
                 R"(const size_t bytes = 4ul * gSize * gSize * gSize; cl_mem callers = grid;
                 grid = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL); {}
                 clEnqueueCopyBuffer(queue, grid, callers, 0, 0, bytes, 0, NULL, NULL); clReleaseMemObject(grid);)",
                 usual_opencl_body));
             sources.front().text = replace_all(sources.front().text, "] = sum", "] += sum");
             return sources;
         }(),
         wrong_answer, "Memory is read before it is written"},
        {"includes_the_header_of_a_mac",
         opencl_solution(usual_opencl_body, "#include <OpenCL/opencl.h>"), accepted},
        {"includes_an_absent_header",
         opencl_solution(usual_opencl_body, "#include <OpenCL/cl.hpp>"), compile_error,
         "CL/cl.h is included for you"},
    };
}

} // namespace

Sources opencl_solution(std::string_view body, std::string_view preamble) {
    Sources sources = read_sources(opencl_samples().at("one-point-an-item").path);
    sources.back().text = fmt::format(R"({}
void coulomb(cl_command_queue queue, cl_program program, cl_mem atoms, int nAtoms, float gs, int gSize, cl_mem grid) {{
    cl_context context; cl_device_id device;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    const auto set = [&](cl_kernel kernel) {{
        clSetKernelArg(kernel, 0, 8, &atoms); clSetKernelArg(kernel, 1, 4, &nAtoms); clSetKernelArg(kernel, 2, 4, &gs);
        clSetKernelArg(kernel, 3, 4, &gSize); clSetKernelArg(kernel, 4, 8, &grid); }};
    const auto run = [&](cl_command_queue on, cl_kernel kernel) {{
        const size_t size = gSize, all[3] = {{size, size, size}}, row[3] = {{size, 1, 1}};
        clEnqueueNDRangeKernel(on, kernel, 3, NULL, all, row, 0, NULL, NULL); }};
#line 1
{}
}})",
                                      preamble, body);
    return sources;
}

std::vector<OpenClStyle> opencl_styles() {
    std::vector<OpenClStyle> styles = styles_of_errors();
    std::ranges::move(styles_of_host_code(), std::back_inserter(styles));
    std::ranges::move(styles_of_kernels(), std::back_inserter(styles));
    std::ranges::move(styles_that_test_the_checkers(), std::back_inserter(styles));
    return styles;
}

void expect_as_stated(const OpenClStyle& style, const Result& result) {
    std::string text = result.message + result.feedback.compiler_log;
    for (const Note& note : result.feedback.notes) {
        text += note.text;
    }
    SCOPED_TRACE(style.name + ": " + result_text(result, Colour::off));
    EXPECT_EQ(name_of(result.verdict), name_of(style.verdict));
    EXPECT_THAT(text, testing::HasSubstr(style.words));
    if (style.verdict == Verdict::accepted) {
        EXPECT_FALSE(result.feedback.has("memcheck"));
    }
}

std::string why_no_opencl_on_the_processor() {
    try {
        const Platform platform(default_assignment(Track::opencl), {.emulate = true});
        return platform.opencl && platform.opencl->oclgrind ? "" : "Oclgrind is not installed";
    } catch (const NoOpenCl& lack) {
        return lack.what();
    }
}

std::map<std::string, SampleFile> opencl_samples() {
    std::map<std::string, SampleFile> samples;
    for (const fs::path& folder : list_folder(data_folder() / "submissions/opencl")) {
        samples[folder.filename()] = {folder / "kernel.cl"};
    }
    return samples;
}

} // namespace espgrade::test
