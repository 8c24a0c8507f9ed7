void start() {}

Extremes convert(const float* x, half* halves, bfloat16* brains, float2* pairs, short* levels,
                 Tagged* tagged, int n) {
    Extremes extremes{{x[0], x[0]}, n};
    for (int i = 0; i < n; ++i) {
        halves[i] = x[i];
        brains[i] = x[i];
        pairs[i] = make_float2(x[i], i % 4 == 3 ? NAN : -x[i]);
        levels[i] = 100 * x[i];
        tagged[i] = {x[i] < 0 ? '-' : '+', x[i] / 3};
        extremes = {{fminf(extremes.values[0], x[i]), fmaxf(extremes.values[1], x[i])}, n};
    }
    return extremes;
}
