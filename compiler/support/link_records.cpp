// A record is a signature, four strings that each stand behind their 32-bit length, and the three
// 32-bit numbers of its devices. It is padded with zeros.
#include "support/link_records.hpp"

#include "support/strings.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/FileSystem.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

constexpr StringRef signature = "SPOKELN3";
constexpr StringRef option_separator("\0", 1);

Expected<std::vector<link_record>> decode(StringRef section) {
  std::vector<link_record> records;
  DataExtractor data(section, /*IsLittleEndian=*/true, 8);
  DataExtractor::Cursor at(0);
  const auto text = [&] { return read_string(data, at); };
  while (at && !data.eof(at)) {
    if (data.getBytes(at, signature.size()) != signature) {
      consumeError(at.takeError());
      return failure("an object file's SYCL_EXTERNAL code is damaged, or was built with another "
                     "version of Spoke: recompile it with this one");
    }
    link_record &record = records.emplace_back();
    record.object_symbol = text();
    for (const StringRef option : split(text(), option_separator))
      record.options.emplace_back(option);
    record.container = text();
    record.bitcode = text();
    record.devices = {data.getU32(at), data.getU32(at), data.getU32(at)};
    data.skip(at, offsetToAlignment(at.tell(), Align(link_record_alignment)));
  }
  if (Error error = at.takeError()) return error;
  return records;
}

} // namespace

std::string encode(const link_record &record) {
  std::string bytes = signature.str();
  raw_string_ostream stream(bytes);
  write_strings(stream, {record.object_symbol, join(record.options, option_separator),
                         record.container, record.bitcode});
  for (const std::uint32_t number :
       {record.devices.targets, record.devices.first_sm, record.devices.end_sm})
    support::endian::write(stream, number, endianness::little);
  bytes.resize(alignTo(bytes.size(), link_record_alignment));
  return bytes;
}

Expected<std::vector<link_record>> read_link_records(StringRef path) {
  file_magic kind;
  if (!sys::fs::is_regular_file(path) || identify_magic(path, kind) ||
      (kind != file_magic::elf_executable && kind != file_magic::elf_shared_object))
    return std::vector<link_record>();
  auto file = object::ObjectFile::createObjectFile(path);
  if (!file) return file.takeError();
  for (const object::SectionRef &section : file->getBinary()->sections())
    if (expectedToOptional(section.getName()) == link_section) {
      Expected<StringRef> contents = section.getContents();
      if (!contents) return contents.takeError();
      return decode(*contents);
    }
  return std::vector<link_record>();
}

} // namespace spoke::compiler
