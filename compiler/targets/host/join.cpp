// Carries the kernels' object files into the user's, as module-level assembly that only lists
// bytes, symbols and relocations. Clang then still writes one ordinary object, under any option.
//
//   .text of an object    ->    .pushsection .text,"ax",@progbits,unique,N
//                               .Lstart: .ascii "..."
//                               .reloc .Lstart+12, R_X86_64_PLT32, "expf"-4
#include "targets/host/passes.hpp"
#include "targets/targets.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/xxhash.h>
#include <spoke/host_abi.hpp>

using namespace llvm;
using namespace llvm::object;

namespace spoke::compiler::host {
namespace {

/// Keeps our sections apart from clang's of the same names, whose offsets count from their starts.
constexpr unsigned section_id = 0x53504b45;

/// Tables of the object file itself, and notes that clang's own code has too, are not.
bool is_carried(ELFSectionRef section) {
  if (section.getFlags() & ELF::SHF_ALLOC) return section.getType() != ELF::SHT_NOTE;
  return cantFail(section.getName()).starts_with(".debug_");
}

class object_printer {
public:
  /// `tag` makes its names unique, even where link-time optimisation merges files' assembly.
  object_printer(raw_ostream &out, const ELFObjectFileBase &object, std::string tag)
      : out_(out), object_(object), tag_(std::move(tag)) {}

  /// Gives the place of the kernel's record.
  std::string run() {
    for (const ELFSectionRef section : object_.sections())
      if (is_carried(section)) print_contents(section);
    for (const SectionRef table : object_.sections())
      if (const section_iterator section = cantFail(table.getRelocatedSection());
          section != object_.section_end() && is_carried(*section))
        print_relocations(*section, table);

    std::string record;
    for (const ELFSymbolRef symbol : object_.symbols()) {
      const StringRef name = cantFail(symbol.getName());
      if (name == record_symbol) record = place_of(symbol);
      if (is_undefined(symbol))
        out_ << ".globl " << place_of(symbol) << '\n';
      else if (symbol.getELFType() == ELF::STT_FUNC)
        print_function_name(symbol, quoted(name + "." + tag_));
    }
    assert(!record.empty());
    return record;
  }

private:
  static std::string quoted(const Twine &text) {
    std::string result = "\"";
    raw_string_ostream(result).write_escaped(text.str()) << '"';
    return result;
  }

  static bool is_undefined(const SymbolRef &symbol) {
    return cantFail(symbol.getFlags()) & SymbolRef::SF_Undefined;
  }

  std::string start_of(const SectionRef &section) const {
    return ".Lspoke." + tag_ + "." + std::to_string(section.getIndex());
  }

  std::string place_of(const SymbolRef &symbol) const {
    if (is_undefined(symbol)) return quoted(cantFail(symbol.getName()));
    return start_of(*cantFail(symbol.getSection())) + "+" +
           std::to_string(cantFail(symbol.getValue()));
  }

  void enter(ELFSectionRef section) {
    const StringRef name = cantFail(section.getName());
    const std::uint64_t flags = section.getFlags();
    out_ << ".pushsection " << quoted(name) << ",\"" << (flags & ELF::SHF_ALLOC ? "a" : "")
         << (flags & ELF::SHF_WRITE ? "w" : "") << (flags & ELF::SHF_EXECINSTR ? "x" : "") << "\",%"
         << (section.isBSS()                            ? "nobits"
             : section.getType() == ELF::SHT_INIT_ARRAY ? "init_array"
             : section.getType() == ELF::SHT_FINI_ARRAY ? "fini_array"
                                                        : "progbits");
    // GNU ld expects one of these in an object. Its records only refer to their neighbours.
    if (name != ".eh_frame") out_ << ",unique," << section_id;
    out_ << '\n';
  }

  void print_contents(ELFSectionRef section) {
    enter(section);
    out_ << ".balign " << section.getAlignment().value() << '\n' << start_of(section) << ":\n";
    if (section.isBSS())
      out_ << ".zero " << section.getSize();
    else
      out_ << ".ascii " << quoted(cantFail(section.getContents()));
    out_ << "\n.popsection\n";
  }

  void print_relocations(const SectionRef &section, const SectionRef &table) {
    enter(section);
    for (const ELFRelocationRef relocation : table.relocations()) {
      SmallString<32> type;
      relocation.getTypeName(type);
      out_ << ".reloc " << start_of(section) << '+' << relocation.getOffset() << ',' << type << ','
           << place_of(*relocation.getSymbol()) << "+(" << cantFail(relocation.getAddend())
           << ")\n";
    }
    out_ << ".popsection\n";
  }

  /// For profilers and backtraces.
  void print_function_name(const ELFSymbolRef &symbol, const std::string &name) {
    out_ << ".set " << name << ',' << place_of(symbol) << "\n.type " << name << ",%function\n.size "
         << name << ',' << symbol.getSize() << '\n';
  }

  raw_ostream &out_;
  const ELFObjectFileBase &object_;
  const std::string tag_;
};

} // namespace

Expected<target_code> join(ArrayRef<kernel_code> kernels, const lowering_options &options) {
  image::device_image joined{"host", options.host_triple, {}, {}};
  SmallVector<StringRef> objects;
  SmallVector<std::uint64_t> hashes;
  for (const kernel_code &kernel : kernels) {
    joined.entries.push_back(kernel.images.empty() ? kernel.as_missing()
                                                   : kernel.images.front().entries.front());
    for (const image::device_image &image : kernel.images)
      hashes.push_back(xxh3_64bits(objects.emplace_back(image.code)));
  }
  const std::string tag = utohexstr(xxh3_64bits(
      ArrayRef(reinterpret_cast<const std::uint8_t *>(hashes.data()), hashes.size_in_bytes())));
  target_code code{.images = {std::move(joined)}, .table_symbol = "spoke.host_code." + tag};

  // Files that have the same code may share it.
  raw_string_ostream out(code.assembly);
  const std::string once = ".Lspoke." + tag;
  out << ".ifndef " << once << '\n';
  std::string records;
  for (const auto &[index, bytes] : enumerate(objects)) {
    auto object = ObjectFile::createELFObjectFile(MemoryBufferRef(bytes, "a kernel's object"));
    if (!object) return object.takeError();
    object_printer printer(out, cast<ELFObjectFileBase>(**object),
                           tag + "." + std::to_string(index));
    records += ".quad " + printer.run() + "\n";
  }
  out << ".pushsection .data.rel.ro,\"aw\",%progbits,unique," << section_id << "\n.balign 8\n"
      << once << ":\n"
      << records << ".weak " << code.table_symbol << "\n.hidden " << code.table_symbol << '\n'
      << code.table_symbol << ": .long " << host_abi::version << ',' << objects.size() << "\n.quad "
      << once << "\n.popsection\n.endif\n";
  return code;
}

} // namespace spoke::compiler::host
