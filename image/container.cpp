// Writes and reads the container that spoke/image.hpp describes.
#include <spoke/image.hpp>

#include <nlohmann/json.hpp>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace spoke::image {

// Members that a manifest lacks keep their defaults, so adding one needs no new format version.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(field, what, offset, reads, writes, item_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(hidden_field, what, offset, bytes, variable,
                                                alignment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(member, offset, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(entry, kernel, variants, error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(device_image, format, target, entries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(
    kernel_facts, name, user_name, display_name, symbol, external, wrapped_at, kind, dimensions,
    object_bytes, argument_bytes, argument_alignment, fields, hidden_fields, members,
    reaches_other_memory, prints, can_fail, static_local_bytes, scratch_slot_bytes, aspects,
    required_work_group_size, work_group_size_hint, required_sub_group_size, named_sub_group_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(container, source, images, fault, features)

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

/// The manifest's list of distinct facts. Kernels and entries hold indices into it.
class facts_pool {
public:
  std::size_t index_of(const kernel_facts &facts) {
    const auto [place, is_new] = indices_.try_emplace(facts, list_.size());
    if (is_new) list_.push_back(place->first);
    return place->second;
  }
  const nlohmann::json &list() const noexcept { return list_; }

private:
  std::map<nlohmann::json, std::size_t> indices_;
  nlohmann::json list_ = nlohmann::json::array();
};

/// Comes before all else in the manifest is read, since a feature may change what that means.
void check_features(const nlohmann::json &manifest) {
  for (const std::string &feature : manifest.at("features").get<std::vector<std::string>>())
    if (std::ranges::count(known_features, feature) == 0)
      throw format_error(
          "the kernels of " + manifest.at("source").get<std::string>() + " need the feature '" +
          feature + "', which this runtime lacks. Update " +
          "the Spoke runtime to that of the spoke++ that built them, or a later one");
}

/// Facts that do not say why a kernel has a print buffer allow for both reasons.
kernel_facts read_facts(const nlohmann::json &written) {
  auto facts = written.get<kernel_facts>();
  const bool has_buffer = std::ranges::count(facts.hidden_fields, hidden_field::kind::print_buffer,
                                             &hidden_field::what) != 0;
  facts.prints = written.value("prints", has_buffer);
  facts.can_fail = written.value("can_fail", has_buffer);
  return facts;
}

container read_body(std::string_view body, std::size_t manifest_bytes) {
  const auto manifest = nlohmann::json::parse(take(body, manifest_bytes));
  check_features(manifest);
  std::vector<kernel_facts> pool;
  for (const nlohmann::json &written : manifest.at("facts")) pool.push_back(read_facts(written));
  const auto facts_at = [&](const nlohmann::json &index) -> const kernel_facts & {
    if (index.get<std::size_t>() >= pool.size())
      throw format_error("the kernel image is damaged: it names facts that do not exist");
    return pool[index.get<std::size_t>()];
  };

  auto contents = manifest.get<container>();
  for (const nlohmann::json &index : manifest.at("kernels"))
    contents.kernels.push_back(facts_at(index));
  for (std::size_t i = 0; i < contents.images.size(); ++i) {
    device_image &image = contents.images[i];
    const nlohmann::json &written = manifest.at("images").at(i);
    image.code = take(body, written.at("bytes").get<std::size_t>());
    take(body, 1);
    for (std::size_t j = 0; j < image.entries.size(); ++j) {
      entry &place = image.entries[j];
      place.facts = facts_at(written.at("entries").at(j).at("facts"));
      if (place.kernel >= contents.kernels.size())
        throw format_error("the kernel image is damaged: it lists a kernel that does not exist");
    }
  }
  return contents;
}

} // namespace

std::string encode(const container &contents) {
  nlohmann::json manifest = contents;
  facts_pool pool;
  manifest["kernels"] = nlohmann::json::array();
  for (const kernel_facts &kernel : contents.kernels)
    manifest["kernels"].push_back(pool.index_of(kernel));
  for (std::size_t i = 0; i < contents.images.size(); ++i) {
    const device_image &image = contents.images[i];
    nlohmann::json &written = manifest["images"][i];
    written["bytes"] = image.code.size();
    for (std::size_t j = 0; j < image.entries.size(); ++j)
      written["entries"][j]["facts"] = pool.index_of(image.entries[j].facts);
  }
  manifest["facts"] = pool.list();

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
  if (front.version != format_version)
    throw format_error(
        "the kernel image has format version " + std::to_string(front.version) +
        ", and this runtime reads version " + std::to_string(format_version) +
        (front.version < format_version
             ? ". Spoke 0.1 built it. A linked program still runs on that release's runtime, "
               "libspoke.so.0; recompile it to use this one"
             : ". Update the Spoke runtime to that of the spoke++ that built it, or a later one"));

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
