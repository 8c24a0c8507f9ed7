// For a task's expected.cl: interval.hpp's accepted_interval, as a lowest and a highest value.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

float2 accepted_floats(double exact, double tolerance) {
    const float nearest = (float)exact;
    return (float2)(fmin(convert_float_rtp(exact - tolerance), nearest),
                    fmax(convert_float_rtn(exact + tolerance), nearest));
}
