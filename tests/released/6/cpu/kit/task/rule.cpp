inline double scaled(double scale, double x) { return scale * x; }
