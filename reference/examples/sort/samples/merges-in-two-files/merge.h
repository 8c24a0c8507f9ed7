// Merges each pair of sorted runs of this length. Both pointers are the device's.
void merge_runs(const unsigned* from, unsigned* to, int n, int run);
