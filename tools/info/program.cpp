#include "reports.hpp"

#include <runtime/kernel/image_choice.hpp>
#include <runtime/platform/discovery.hpp>
#include <spoke/host_abi.hpp>

#include <cstring>
#include <elf.h>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace spoke::info {
namespace {

class elf_file {
public:
  explicit elf_file(const std::string &path)
      : size_(std::filesystem::file_size(path)), file_(path, std::ios::binary) {
    if (!file_) throw std::runtime_error(std::strerror(errno));
    if (size_ < EI_NIDENT || read(0, EI_CLASS + 1) != std::string(ELFMAG) + char{ELFCLASS64})
      throw std::runtime_error("it is not a 64-bit ELF program, library or object file");
    header_ = read<Elf64_Ehdr>(0);
  }

  /// All sections of that name, one after another.
  std::string contents_of(std::string_view wanted) {
    if (header_.e_shoff == 0) throw std::runtime_error("it has no table of sections");
    // A file with very many sections has these two numbers in the first.
    const std::uint64_t count = header_.e_shnum ? header_.e_shnum : section(0).sh_size;
    const Elf64_Shdr table =
        section(header_.e_shstrndx == SHN_XINDEX ? section(0).sh_link : header_.e_shstrndx);
    const std::string names = read(table.sh_offset, table.sh_size);
    std::string contents;
    for (std::uint64_t index = 0; index < count; ++index)
      if (const Elf64_Shdr each = section(index);
          each.sh_name < names.size() && &names[each.sh_name] == wanted)
        contents += read(each.sh_offset, each.sh_size);
    return contents;
  }

private:
  Elf64_Shdr section(std::uint64_t index) {
    return read<Elf64_Shdr>(header_.e_shoff + index * sizeof(Elf64_Shdr));
  }

  std::string read(std::uint64_t offset, std::uint64_t bytes) {
    if (offset > size_ || bytes > size_ - offset) throw std::runtime_error("the file is cut off");
    std::string data(bytes, '\0');
    file_.seekg(static_cast<std::streamoff>(offset))
        .read(data.data(), static_cast<std::streamsize>(bytes));
    return data;
  }
  template <typename T> T read(std::uint64_t offset) {
    T value;
    std::memcpy(&value, read(offset, sizeof value).data(), sizeof value);
    return value;
  }

  std::uint64_t size_;
  std::ifstream file_;
  Elf64_Ehdr header_{};
};

std::string name_of(const image::device_image &image) {
  return image.target.empty() ? image.format : image.format + ' ' + image.target;
}

json describe(const image::kernel_names &names,
              const std::vector<sycl::detail::image_candidate> &images) {
  // The host's code is not loaded, and ranking asks only for its version.
  static constexpr host_abi::table host_code{host_abi::version, 0, nullptr};
  json kernel{{"name", names.display_name},
              {"symbol", names.symbol},
              {"images", json::array()},
              {"runs_on", json::object()},
              {"refused_by", json::object()}};
  for (const sycl::detail::image_candidate &each : images)
    if (each.entry->error.empty()) kernel["images"].push_back(name_of(*each.image));
  for (const sycl::backend which : sycl::detail::all_backends)
    for (const sycl::detail::device_impl &device : sycl::detail::discover(which).devices) {
      const sycl::detail::image_choice choice = choose_images(names, images, &host_code, device);
      if (choice.candidates.empty())
        kernel["refused_by"][selector_of(device.object())] = choice.refusal;
      else
        kernel["runs_on"][selector_of(device.object())] = name_of(*choice.candidates.front().image);
    }
  return kernel;
}

} // namespace

json describe_program(const std::string &path) try {
  const std::string section = elf_file(path).contents_of(image::section_name);
  json files = json::array();
  for (std::string_view rest = section; !rest.empty();) {
    const image::container contents = image::decode(rest);
    const auto images = sycl::detail::images_by_kernel(contents);
    json kernels = json::array();
    for (std::size_t index = 0; index < images.size(); ++index)
      kernels.push_back(describe(contents.kernels[index], images[index]));
    files.push_back({{"source", contents.source}, {"kernels", std::move(kernels)}});
  }
  return {{"files", std::move(files)}};
} catch (const std::runtime_error &error) {
  throw std::runtime_error("cannot read '" + path + "': " + error.what());
}

void print_program(const json &report, bool is_verbose) {
  if (report["files"].empty()) std::cout << "It holds no kernels.\n";
  for (const json &file : report["files"]) {
    std::cout << text_of(file["source"]) << ":\n";
    for (const json &kernel : file["kernels"]) {
      std::cout << "  " << text_of(kernel["name"]) << "\n    images: " << text_of(kernel["images"])
                << '\n';
      if (is_verbose) std::cout << "    symbol: " << text_of(kernel["symbol"]) << '\n';
      for (const auto &device : kernel["runs_on"].items())
        std::cout << "    runs on " << device.key() << ", as " << text_of(device.value()) << '\n';
      for (const auto &device : kernel["refused_by"].items())
        std::cout << "    does not run on " << device.key() << ": " << text_of(device.value())
                  << '\n';
    }
  }
}

} // namespace spoke::info
