#include <runtime/plugin/loader.hpp>
#include <runtime/plugin/text.hpp>

#define BOOST_DLL_USE_STD_FS
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>

#include <filesystem>
#include <list>

namespace sycl::detail {
namespace {

namespace fs = std::filesystem;

void check_table(const pi_plugin *table, backend which, const std::string &path) {
  const auto refuse = [&](const std::string &reason) {
    throw_error(errc::runtime, path + ' ' + reason + ". Install Spoke again");
  };
  if (!table) refuse("offers no table of functions");
  // A table of an earlier minor version is shorter than the one that the runtime copies.
  constexpr std::int64_t least_minor = PI_VERSION_MINOR;
  if (table->version_major != PI_VERSION_MAJOR || table->version_minor < least_minor)
    refuse("has plugin interface version " + std::to_string(table->version_major) + '.' +
           std::to_string(table->version_minor) + ", but this runtime needs version " +
           std::to_string(PI_VERSION_MAJOR) + '.' + std::to_string(PI_VERSION_MINOR));
  if (static_cast<backend>(table->backend) != which)
    refuse(std::string("is not a plugin for the ") + name_of(which) + " backend");
#define SPOKE_PI_ENTRY(name, required)                                                             \
  if (required && !table->name) refuse("lacks the function " #name);
#include <runtime/plugin/entries.def>
}

} // namespace

std::string plugin_path(backend which) {
  std::string name = std::string("libpi_") + name_of(which) + ".so";
  std::error_code ignored;
  // A static runtime is part of a program in bin, such as spoke-info.
  const fs::path own = boost::dll::this_line_location(ignored).parent_path();
  const fs::path folders[] = {setting("SPOKE_PLUGIN_PATH"), own, own / "../lib"};
  for (const fs::path &folder : folders)
    if (!folder.empty() && fs::exists(folder / name, ignored))
      return (folder / name).lexically_normal();
  return name;
}

std::unique_ptr<plugin> load_plugin(backend which, const std::string &path) {
  using boost::dll::shared_library;
  namespace mode = boost::dll::load_mode;
  constexpr const char *symbol = "spoke_pi_plugin";

  mark_runtime_started();
  auto &libraries = immortal<std::list<shared_library>>();
  try {
    libraries.emplace_back(path, mode::rtld_now | mode::search_system_folders);
  } catch (const std::system_error &error) {
    // Boost wraps the dynamic loader's text in its own, and ends with a code that says nothing.
    std::string reason = error.what();
    constexpr std::string_view opening = "(dlerror system message: ";
    if (const std::size_t start = reason.find(opening); start != std::string::npos)
      reason = reason.substr(0, reason.rfind(')')).substr(start + opening.size());
    throw_error(errc::runtime, "the plugin cannot be loaded: " + reason);
  }
  if (!libraries.back().has(symbol))
    throw_error(errc::runtime, path + " is not a plugin: it does not export " + symbol);

  const pi_plugin *table = libraries.back().get<const pi_plugin *()>(symbol)();
  check_table(table, which, path);
  return std::make_unique<plugin>(*table, requested_trace_level() == trace_level::calls);
}

} // namespace sycl::detail
