// node::update_range and update_nd_range.
#include <runtime/api/command_group.hpp>

#include <numeric>

namespace sycl {
namespace detail {
namespace {

void require_dimensions(unsigned given, unsigned own) {
  if (given != own)
    throw_error(errc::invalid, "the node's kernel has " + std::to_string(own) +
                                   " dimensions, and the new range " + std::to_string(given));
}

pi_geometry geometry_for(const command_group &group, const operation::launch &launch,
                         unsigned dimensions, launch_shape shape) {
  const spoke::image::kernel_facts &facts = launch.kernel->facts;
  if (std::ranges::count(facts.fields, spoke::image::field::kind::scratch,
                         &spoke::image::field::what))
    throw_error(
        errc::feature_not_supported,
        "the range of a kernel with a reduction cannot be updated alone, since its arguments "
        "depend on it; use a dynamic command group, or update the whole graph");
  require_dimensions(dimensions, facts.dimensions);
  if (facts.kind == spoke::image::kernel_kind::single_task &&
      std::ranges::any_of(shape.global, [](std::size_t size) { return size > 1; }))
    throw_error(errc::invalid, "a single task has no range to update");
  if (facts.kind != spoke::image::kernel_kind::nd_range) {
    if (std::ranges::count(shape.offset, 0U) != 3)
      throw_error(errc::invalid, "a kernel over a range cannot be given an offset later");
    std::ranges::fill(shape.local, 0);
  } else if (shape.local[0] == 0) {
    // The kernel needs work-groups, and keeps as much of its own as divides the range.
    for (const int axis : {0, 1, 2})
      shape.local[axis] =
          std::gcd(std::max<std::size_t>(launch.geometry.local[axis], 1), shape.global[axis]);
  }
  const pi_geometry geometry = checked_geometry(group, shape, *launch.kernel);
  launch.kernel->check_concurrency(geometry, launch.local_bytes);
  return geometry;
}

} // namespace
} // namespace detail

void detail::graphs::node::update_shape(int dimensions, const sycl::detail::launch_shape &shape) {
  using namespace sycl::detail;
  const std::shared_ptr<node_body> body = graph_->get(index_, &recording::vertex::body);
  if (body->type != node_type::kernel)
    throw_error(errc::invalid, "only the node of a kernel has a range to update");
  const recorded_ref command = body->current();
  const command_group group(graph_->own_queue, command->where);
  if (const auto *launch = std::get_if<operation::launch>(&command->work))
    return body->set_geometry(geometry_for(group, *launch, dimensions, shape));
  require_dimensions(dimensions, std::get<operation::native_launch>(command->work).dimensions);
  body->set_geometry(checked_native_geometry(group, shape, dimensions));
}

} // namespace sycl
