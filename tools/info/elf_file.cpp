// Finds the images in a file, without loading it.
#include "reports.hpp"

#include <cstring>
#include <elf.h>
#include <filesystem>
#include <fstream>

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

} // namespace

std::vector<image::container> containers_in(const std::string &path) try {
  const std::string section = elf_file(path).contents_of(image::section_name);
  std::vector<image::container> containers;
  for (std::string_view rest = section; !rest.empty();) containers.push_back(image::decode(rest));
  return containers;
} catch (const std::runtime_error &error) {
  throw std::runtime_error("cannot read '" + path + "': " + error.what());
}

} // namespace spoke::info
