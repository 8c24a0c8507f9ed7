struct Extremes {
    float values[2];
    int count;
};

// It has padding, which may hold anything.
struct Tagged {
    char sign;
    double third;
};
