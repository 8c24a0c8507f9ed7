// The host does all the work, and no kernel is launched.
// verdict: not_parallel
kernel void unused(void) {}
