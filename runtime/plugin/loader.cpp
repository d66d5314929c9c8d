#include <runtime/plugin/loader.hpp>
#include <spoke/settings.hpp>

#define BOOST_DLL_USE_STD_FS
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>

#include <dlfcn.h>
#include <filesystem>
#include <link.h>
#include <list>
#include <span>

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

/// The file that holds the runtime: the library, or with a static runtime, perhaps the program.
link_map &own_file() {
  Dl_info ignored;
  void *file = nullptr;
  dladdr1(reinterpret_cast<void *>(&own_file), &ignored, &file, RTLD_DL_LINKMAP);
  if (!file) throw_error(errc::runtime, "a fully static program cannot load Spoke's plugins");
  return *static_cast<link_map *>(file);
}

/// Where the dynamic loader looks for that file's libraries. A program with the static runtime has
/// Spoke's lib there.
std::vector<fs::path> loader_folders() {
  Dl_serinfo sizes;
  if (dlinfo(&own_file(), RTLD_DI_SERINFOSIZE, &sizes) != 0) return {};
  // The first element takes the sizes in, and the others are room for the list and its texts.
  std::vector<Dl_serinfo> room(sizes.dls_size / sizeof sizes + 1, sizes);
  if (dlinfo(&own_file(), RTLD_DI_SERINFO, room.data()) != 0) return {};
  std::vector<fs::path> folders;
  for (const Dl_serpath &each : std::span(+room.front().dls_serpath, sizes.dls_cnt))
    folders.emplace_back(each.dls_name);
  return folders;
}

} // namespace

std::string plugin_path(backend which) {
  const std::string name = std::string("libpi_") + name_of(which) + ".so";
  std::error_code ignored;
  if (const fs::path chosen = spoke::settings::text(spoke::settings::plugin_path);
      !chosen.empty() && fs::exists(chosen / name, ignored))
    return (chosen / name).lexically_normal();

  // A static runtime may be part of a program in bin, such as spoke-info.
  const fs::path library = own_file().l_name;
  const fs::path own =
      (library.empty() ? boost::dll::program_location(ignored) : library).parent_path();
  std::vector<fs::path> folders = loader_folders();
  folders.insert(folders.begin(), {own, own / "../lib"});
  const fs::path place = fs::path(SPOKE_PLUGIN_FOLDER) / name;
  for (const fs::path &folder : folders)
    if (fs::exists(folder / place, ignored)) return (folder / place).lexically_normal();
  return (own / "../lib" / place).lexically_normal();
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
