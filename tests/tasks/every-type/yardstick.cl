typedef struct {
    char sign;
    double third;
} Tagged;

kernel void convert_each(global const float* x, global half* halves, global float2* pairs,
                         global short* levels, global Tagged* tagged, int n) {
    const int i = get_global_id(0);
    if (i < n) {
        vstore_half_rte(x[i], i, halves);
        pairs[i] = (float2)(x[i], -x[i]);
        levels[i] = 100 * x[i];
        tagged[i].sign = x[i] < 0 ? '-' : '+';
        tagged[i].third = x[i] / 3;
    }
}
