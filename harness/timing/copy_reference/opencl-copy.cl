// OpenCL's form of gpu-copy.cu.
kernel void copy(global int4* ring, ulong from, ulong to, ulong count) {
    const size_t i = get_global_id(0);
    if (i < count) {
        ring[to + i] = ring[from + i];
    }
}
