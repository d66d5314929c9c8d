// The one part of spoke-info that spoke++ compiles.
#pragma once

namespace sycl {
class device;
} // namespace sycl

namespace spoke::info {

/// Runs a kernel, and throws unless its results are right.
void probe(const sycl::device &device);

} // namespace spoke::info
