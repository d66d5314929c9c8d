// Finds, loads and checks a backend's plugin.
#pragma once

#include <runtime/plugin/plugin.hpp>

#include <memory>
#include <string>

namespace sycl::detail {

/// The file libpi_NAME.so: in the folder SPOKE_PLUGIN_PATH if it is there, or else in the folder of
/// this soname's plugins, beside the runtime or in the dynamic loader's path. Failing all, the
/// place where it belongs.
std::string plugin_path(backend which);

/// The library is never unloaded. Throws errc::runtime if it is missing, broken or of a version
/// that this runtime cannot use.
std::unique_ptr<plugin> load_plugin(backend which, const std::string &path);

} // namespace sycl::detail
