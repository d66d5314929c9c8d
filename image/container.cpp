// Writes and reads the container that spoke/image.hpp describes.
#include <spoke/image.hpp>

#include <nlohmann/json.hpp>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

namespace spoke::image {

// Members that a manifest lacks keep their defaults, so adding one needs no new format version.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(field, what, offset, reads, writes, item_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(hidden_field, what, offset, bytes, variable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(entry, kernel, variants, error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(device_image, format, target, entries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(kernel_facts, name, user_name, display_name, symbol,
                                                external, kind, dimensions, object_bytes,
                                                argument_bytes, argument_alignment, fields,
                                                hidden_fields, reaches_other_memory,
                                                static_local_bytes, scratch_slot_bytes, aspects,
                                                required_work_group_size, work_group_size_hint,
                                                required_sub_group_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(container, source, kernels, images, fault)

namespace {

constexpr std::array<char, 8> magic = {'S', 'P', 'O', 'K', 'E', 'I', 'M', 'G'};

struct header {
  std::array<char, 8> magic;
  std::uint32_t version;
  std::uint32_t manifest_bytes;
  std::uint64_t body_bytes; ///< all that follows the header, padding included
  std::uint64_t checksum;   ///< XXH3 of the body
};
static_assert(sizeof(header) % container_alignment == 0);

std::string_view take(std::string_view &bytes, std::size_t count) {
  if (count > bytes.size())
    throw format_error("the kernel image is cut off: it needs " + std::to_string(count) +
                       " more bytes, and " + std::to_string(bytes.size()) + " are left");
  const std::string_view front = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return front;
}

container read_body(std::string_view body, std::size_t manifest_bytes) {
  const auto manifest = nlohmann::json::parse(take(body, manifest_bytes));
  auto contents = manifest.get<container>();
  for (std::size_t i = 0; i < contents.images.size(); ++i) {
    device_image &image = contents.images[i];
    image.code = take(body, manifest.at("images").at(i).at("bytes").get<std::size_t>());
    take(body, 1);
    for (const entry &place : image.entries)
      if (place.kernel >= contents.kernels.size())
        throw format_error("the kernel image is damaged: it lists a kernel that does not exist");
  }
  return contents;
}

} // namespace

std::string encode(const container &contents) {
  nlohmann::json manifest = contents;
  for (std::size_t i = 0; i < contents.images.size(); ++i)
    manifest["images"][i]["bytes"] = contents.images[i].code.size();

  // A file name need not be UTF-8, and is only ever shown.
  std::string body = manifest.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  const auto manifest_bytes = static_cast<std::uint32_t>(body.size());
  for (const device_image &image : contents.images) body.append(image.code).push_back('\0');
  body.append(-body.size() % container_alignment, '\0');

  const header front{magic, format_version, manifest_bytes, body.size(),
                     XXH3_64bits(body.data(), body.size())};
  return std::string(reinterpret_cast<const char *>(&front), sizeof front) + body;
}

container decode(std::string_view &bytes) {
  header front{};
  std::memcpy(&front, take(bytes, sizeof front).data(), sizeof front);
  if (front.magic != magic) throw format_error("the kernel image is damaged: it has no signature");
  if (front.version == 0 || front.version > format_version)
    throw format_error("the kernel image has format version " + std::to_string(front.version) +
                       ", and this runtime reads versions up to " + std::to_string(format_version) +
                       ". Use the runtime of the spoke++ that built the program, or a later one");

  const std::string_view body = take(bytes, front.body_bytes);
  if (XXH3_64bits(body.data(), body.size()) != front.checksum)
    throw format_error("the kernel image is damaged: its checksum is wrong");
  try {
    return read_body(body, front.manifest_bytes);
  } catch (const nlohmann::json::exception &error) {
    throw format_error(std::string("the kernel image is damaged: ") + error.what());
  }
}

} // namespace spoke::image
