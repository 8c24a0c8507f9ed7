// One multilevel summation on the GPU, with all that its calls can share.
#pragma once

#include "reference/coulomb/multilevel/gpu_far.cuh"
#include "reference/coulomb/multilevel/gpu_near.cuh"

#include <memory>

namespace espgrade::multilevel {

class GpuSummation {
public:
    /// Throws a std::bad_alloc if the card has too little memory.
    GpuSummation(const Lattice& finest, int atom_count, int grid_size)
        : finest_(finest), atom_count_(atom_count), near_(finest, grid_size),
          plan_(finest, grid_size) {
        cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, 0);
        for (const Area area : {lattices, first_scratch, second_scratch}) {
            areas_[area] = allocate<float>(plan_.area_floats[area] + stage_overrun);
        }
        for (const Stage& stage : plan_.stages) {
            if (!stage.strips.empty()) {
                launches_.push_back(launch_for(stage));
            }
        }
        terms_ = upload(plan_.terms);
        weights_ = upload(plan_.weights);
        cells_ = allocate<int>(cell_count() + 1);
        ranks_ = allocate<int>(atom_count);
        sorted_ = allocate<sAtom>(atom_count);
        // The far field's short kernels would otherwise wait until the near field has ended.
        int lowest = 0;
        int highest = 0;
        cudaDeviceGetStreamPriorityRange(&lowest, &highest);
        cudaStreamCreateWithPriority(&far_stream_, cudaStreamNonBlocking, highest);
        cudaEventCreateWithFlags(&event_, cudaEventDisableTiming);
        // An upload may still be under way when cudaMemcpy returns.
        cudaDeviceSynchronize();
    }
    GpuSummation(const GpuSummation&) = delete;
    GpuSummation& operator=(const GpuSummation&) = delete;
    ~GpuSummation() {
        cudaEventDestroy(event_);
        cudaStreamDestroy(far_stream_);
    }

    [[nodiscard]] bool fits(int atom_count, int grid_size) const {
        return atom_count == atom_count_ && grid_size == near_.grid_size;
    }

    /// The far field's stages mostly wait for memory, so they run beside the near field. Its
    /// charges are spread while the host still launches the rest.
    void add_map(const sAtom* atoms, float spacing, float* grid) {
        areas_[map] = grid;
        order_after(far_stream_, nullptr);
        cudaMemsetAsync(areas_[lattices], 0, plan_.area_floats[lattices] * sizeof(float),
                        far_stream_);
        spread_charges<<<parts(atom_count_ * spline_nodes, atom_threads), atom_threads, 0,
                         far_stream_>>>(atoms, atom_count_, spacing, near_.grid_size, finest_.size,
                                        static_cast<float>(1 / finest_.step), areas_[lattices]);
        start_near_field(atoms, spacing, grid);
        for (const StageLaunch& stage : launches_) {
            stage.kernel<<<stage.blocks, dim3(stage_lanes, block_strips), 0, far_stream_>>>(
                stage.strips, terms_, weights_, areas_[stage.input], areas_[stage.output]);
        }
        order_after(nullptr, far_stream_);
    }

private:
    static constexpr int atom_threads = 128;

    struct StageLaunch {
        decltype(&run_stage<1, false>) kernel;
        dim3 blocks;
        const Strip* strips;
        Area input;
        Area output;
    };

    static int parts(int whole, int part) { return (whole + part - 1) / part; }

    [[nodiscard]] int cell_count() const { return near_.outside_cell() + near_.row_length(); }

    template <class Value> Value* allocate(std::size_t count) {
        void* address = nullptr;
        if (cudaMalloc(&address, count * sizeof(Value)) != cudaSuccess) {
            throw std::bad_alloc();
        }
        cudaMemset(address, 0, count * sizeof(Value));
        allocations_.emplace_back(address, [](void* own) { cudaFree(own); });
        return static_cast<Value*>(address);
    }

    template <class Value> Value* upload(const std::vector<Value>& values) {
        Value* copy = allocate<Value>(values.size());
        cudaMemcpy(copy, values.data(), values.size() * sizeof(Value), cudaMemcpyHostToDevice);
        return copy;
    }

    void order_after(cudaStream_t later, cudaStream_t earlier) {
        cudaEventRecord(event_, earlier);
        cudaStreamWaitEvent(later, event_, 0);
    }

    void start_near_field(const sAtom* atoms, float spacing, float* grid) {
        constexpr int most_shares = 16;
        const int size = near_.grid_size;
        const int blocks = parts(atom_count_, atom_threads);
        cudaMemsetAsync(cells_, 0, (cell_count() + 1) * sizeof(int));
        count_atoms<<<blocks, atom_threads>>>(atoms, atom_count_, spacing, near_, cells_, ranks_);
        find_starts<<<cell_count() / near_.row_length(), warp>>>(cells_, near_.row_length(),
                                                                 cells_ + cell_count());
        sort_atoms<<<blocks, atom_threads>>>(atoms, atom_count_, spacing, near_, cells_, ranks_,
                                             sorted_);
        const int tiles =
            parts(size, tile_width) * parts(size, tile_height) * parts(size, tile_depth);
        const dim3 shape(parts(tiles, near_warps),
                         std::min(parts(96 * multiprocessors_, tiles), most_shares));
        add_near_field<<<shape, near_warps * warp>>>(near_, sorted_, cells_, grid);
    }

    StageLaunch launch_for(const Stage& stage) {
        constexpr int many_lines = 2;
        const std::vector<Strip> strips = in_whole_blocks(stage.strips);
        int most_lines = 0;
        std::size_t all_lines = 0;
        for (const Strip& strip : stage.strips) {
            most_lines = std::max(most_lines, strip.lines);
            all_lines += strip.lines;
        }
        const bool is_large = all_lines > std::size_t{256} * multiprocessors_;
        return {is_large
                    ? (stage.adds() ? run_stage<many_lines, true> : run_stage<many_lines, false>)
                    : (stage.adds() ? run_stage<1, true> : run_stage<1, false>),
                dim3(strips.size() / block_strips,
                     parts(most_lines, (is_large ? many_lines : 1) * stage_lanes)),
                upload(strips), stage.input, stage.output};
    }

    Lattice finest_;
    int atom_count_;
    NearField near_;
    Plan plan_;
    int multiprocessors_ = 1;
    std::vector<std::shared_ptr<void>> allocations_;
    std::array<float*, area_count> areas_{};
    std::vector<StageLaunch> launches_;
    Term* terms_ = nullptr;
    float* weights_ = nullptr;
    int* cells_ = nullptr; ///< After the last comes the count of the atoms that have a place.
    int* ranks_ = nullptr;
    sAtom* sorted_ = nullptr;
    cudaStream_t far_stream_ = nullptr;
    cudaEvent_t event_ = nullptr;
};

} // namespace espgrade::multilevel
