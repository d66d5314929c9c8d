// The image format, and the runtime's use of the facts of the image that it chose.
#include "mock_kernel.hpp"

#include <spoke/image.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

namespace {

namespace image = spoke::image;
using sycl::errc;

struct arguments {
  const mock::kernel_gate *gate;
  int *result;
  std::int32_t hidden[2];
};

/// Stands for a specialization_id, which starts with its default value.
constexpr std::int32_t constant = 7;

image::kernel_facts facts_named(const char *name) {
  image::kernel_facts facts;
  facts.name = facts.user_name = facts.display_name = facts.symbol = name;
  facts.object_bytes = offsetof(arguments, hidden);
  facts.argument_bytes = sizeof(arguments);
  return facts;
}

/// A container of one kernel, with an image for each mock device that has facts here.
image::container container_of(const std::vector<image::kernel_facts> &for_devices) {
  image::container contents{"images.cpp", {facts_named(for_devices.front().name.c_str())}, {}};
  for (const image::kernel_facts &facts : for_devices)
    contents.images.push_back(
        {"mock", std::to_string(contents.images.size()), {{0, "", "", facts}}, ""});
  return contents;
}

/// Registers a container for as long as it lives. Its kernel writes out the hidden fields.
class program {
public:
  explicit program(const image::container &contents)
      : name_(contents.kernels.front().name), bytes_(image::encode(contents)) {
    spoke_add_object(&object_);
  }
  program(const program &) = delete;
  ~program() { spoke_remove_object(&object_); }

  int run_on(std::size_t device) {
    sycl::queue queue(test::mock_devices().at(device));
    int result = -1;
    const arguments given{nullptr, &result, {}};
    queue
        .submit([&](sycl::handler &group) {
          sycl::detail::set_kernel(group, kernel_, {.local = {1, 1, 1}}, &given,
                                   offsetof(arguments, hidden));
        })
        .wait();
    return result;
  }

  /// The message of the launch's exception, which must have that code.
  std::string refusal_on(std::size_t device, errc expected) {
    try {
      run_on(device);
    } catch (const sycl::exception &error) {
      EXPECT_EQ(error.code(), expected);
      return error.what();
    }
    return "it ran";
  }

  sycl::kernel_id id() { return sycl::detail::kernel_id_of(kernel_); }

private:
  static constexpr mock::kernel_function function = [](const void *bytes) {
    arguments given{};
    std::memcpy(&given, bytes, sizeof given);
    *given.result = given.hidden[0] * 10 + given.hidden[1];
  };
  static constexpr const void *variables[] = {&constant};

  std::string name_, bytes_;
  spoke_object object_{sizeof object_, bytes_.data(),
                       bytes_.size(),  static_cast<const void *>(&function),
                       variables,      nullptr};
  spoke_kernel_ref kernel_{name_.c_str(), &object_, nullptr};
};

image::kernel_facts with_constant_at(const char *name, std::uint32_t place) {
  image::kernel_facts facts = facts_named(name);
  facts.hidden_fields = {{image::hidden_field::kind::specialization_constant,
                          facts.object_bytes + 4 * place, sizeof constant, 0, alignof(int)}};
  return facts;
}

auto bundle_on(std::size_t device, const sycl::kernel_id &id) {
  const sycl::queue queue(test::mock_devices().at(device));
  return sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(), {id});
}

TEST(images, each_image_has_its_own_hidden_fields) {
  program kernel(container_of(
      {with_constant_at("hidden", 0), with_constant_at("hidden", 1), facts_named("hidden")}));
  EXPECT_EQ(kernel.run_on(0), 70);
  EXPECT_EQ(kernel.run_on(1), 7);
  EXPECT_EQ(kernel.run_on(2), 0);
  EXPECT_TRUE(bundle_on(1, kernel.id()).contains_specialization_constants());
  EXPECT_FALSE(bundle_on(2, kernel.id()).contains_specialization_constants());
}

TEST(images, a_device_is_refused_by_what_its_own_image_requires) {
  std::vector facts(3, facts_named("needs"));
  facts[0].aspects = {static_cast<std::uint32_t>(sycl::aspect::fp64)};
  facts[2].required_sub_group_size = 8;
  program kernel(container_of(facts));
  EXPECT_NE(kernel.refusal_on(0, errc::kernel_not_supported).find("needs aspect::fp64"),
            std::string::npos);
  EXPECT_EQ(kernel.run_on(1), 0);
  EXPECT_NE(kernel.refusal_on(2, errc::kernel_not_supported).find("sub-groups of 8"),
            std::string::npos);
  EXPECT_FALSE(sycl::is_compatible({kernel.id()}, test::mock_devices()[0]));
  EXPECT_TRUE(sycl::is_compatible({kernel.id()}, test::mock_devices()[1]));
}

TEST(images, a_lesser_image_runs_where_the_best_requires_too_much) {
  image::kernel_facts demanding = with_constant_at("lesser", 0);
  demanding.aspects = {static_cast<std::uint32_t>(sycl::aspect::fp64)};
  image::container contents = container_of({demanding});
  contents.images.push_back({"mock", "", {{0, "", "", with_constant_at("lesser", 1)}}, ""});
  EXPECT_EQ(program(contents).run_on(0), 7);
}

TEST(images, local_memory_and_attributes_are_those_of_the_chosen_image) {
  std::vector facts(2, facts_named("local"));
  facts[0].kind = facts[1].kind = image::kernel_kind::nd_range;
  facts[0].static_local_bytes = 4096;
  facts[1].required_sub_group_size = 1;
  program kernel(container_of(facts));
  EXPECT_NE(kernel.refusal_on(0, errc::memory_allocation).find("4096 bytes"), std::string::npos);
  EXPECT_EQ(kernel.run_on(1), 0);
  const auto attributes_on = [&](std::size_t device) {
    return bundle_on(device, kernel.id())
        .get_kernel(kernel.id())
        .get_info<sycl::info::kernel::attributes>();
  };
  EXPECT_EQ(attributes_on(0), "");
  EXPECT_EQ(attributes_on(1), "reqd_sub_group_size(1)");
}

TEST(images, an_unknown_feature_asks_for_a_later_runtime) {
  image::container contents = container_of({facts_named("later")});
  contents.features = {"time travel"};
  const std::string refusal = program(contents).refusal_on(0, errc::runtime);
  EXPECT_NE(refusal.find("'time travel'"), std::string::npos) << refusal;
  EXPECT_NE(refusal.find("Update the Spoke runtime"), std::string::npos) << refusal;
}

TEST(images, equal_facts_are_written_once) {
  const std::string bytes = image::encode(container_of(std::vector(3, facts_named("same"))));
  EXPECT_EQ(bytes.find("static_local_bytes"), bytes.rfind("static_local_bytes"));
  std::string_view rest = bytes;
  EXPECT_EQ(image::decode(rest).images.at(2).entries.at(0).facts.name, "same");
}

TEST(images, facts_that_do_not_say_why_they_have_a_print_buffer_allow_for_both_reasons) {
  image::kernel_facts with_buffer = facts_named("buffer");
  with_buffer.hidden_fields = {{image::hidden_field::kind::print_buffer, 8, 8}};
  with_buffer.can_fail = true;
  std::string bytes = image::encode({"silent.cpp", {with_buffer, facts_named("none")}, {}});
  const auto reasons = [&](std::size_t kernel) {
    std::string_view rest = bytes;
    const image::kernel_facts facts = image::decode(rest).kernels.at(kernel);
    return std::pair(facts.prints, facts.can_fail);
  };
  EXPECT_EQ(reasons(0), std::pair(false, true));

  for (const char *key : {"prints", "can_fail"})
    for (std::size_t at = bytes.find(key); at != std::string::npos; at = bytes.find(key))
      bytes[at] = '_';
  constexpr std::size_t header_bytes = 32;
  const std::uint64_t checksum = XXH3_64bits(&bytes[header_bytes], bytes.size() - header_bytes);
  std::memcpy(&bytes[header_bytes - sizeof checksum], &checksum, sizeof checksum);
  EXPECT_EQ(reasons(0), std::pair(true, true));
  EXPECT_EQ(reasons(1), std::pair(false, false));
}

TEST(images, a_container_without_images_keeps_its_kernels_facts) {
  const std::string bytes = image::encode({"later.cpp", {with_constant_at("linked", 1)}, {}});
  std::string_view rest = bytes;
  EXPECT_EQ(image::decode(rest).kernels.at(0).hidden_fields.at(0).offset,
            offsetof(arguments, hidden) + 4);
}

} // namespace
