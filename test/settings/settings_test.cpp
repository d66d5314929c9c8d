#include <gtest/gtest.h>
#include <spoke/settings.hpp>

namespace {

namespace settings = spoke::settings;

const settings::variable &given(const char *value) {
  static constexpr settings::variable tried{"SPOKE_TEST_SETTING", "right"};
  value ? setenv(tried.name, value, 1) : unsetenv(tried.name);
  return tried;
}

std::optional<int> word(const char *value) {
  return settings::choice<int>(given(value), {{"spirv", 1}, {"1", 2}, {"-1", 3}});
}

TEST(a_setting, is_unset_when_it_is_empty_or_blank) {
  for (const char *value : {static_cast<const char *>(nullptr), "", " \t\r\n"}) {
    EXPECT_EQ(settings::text(given(value)), "");
    EXPECT_EQ(settings::is_on(given(value)), std::nullopt);
    EXPECT_EQ(settings::number(given(value), 1, 2), std::nullopt);
    EXPECT_EQ(word(value), std::nullopt);
  }
}

TEST(a_text, loses_only_the_spaces_around_it) {
  EXPECT_EQ(settings::text(given("  /My Files/a-b \r")), "/My Files/a-b");
}

TEST(a_switch, takes_the_usual_words_in_any_case) {
  for (const char *value : {"1", "On", " TRUE", "yes\r"})
    EXPECT_EQ(settings::is_on(given(value)), true) << value;
  for (const char *value : {"0", "OFF", "False ", "no"})
    EXPECT_EQ(settings::is_on(given(value)), false) << value;
  for (const char *value : {"2", "-1", "-", "o n", "yes please"})
    EXPECT_THROW(settings::is_on(given(value)), settings::invalid) << value;
}

TEST(a_choice, ignores_case_and_inner_hyphens_but_not_a_sign) {
  EXPECT_EQ(word("SPIR-V\r"), 1);
  EXPECT_EQ(word("1"), 2);
  EXPECT_EQ(word("-1"), 3);
  EXPECT_THROW(word("spir"), settings::invalid);
}

TEST(a_number, is_whole_and_within_its_bounds) {
  EXPECT_EQ(settings::number(given(" 0\r"), 0, 8), 0);
  EXPECT_EQ(settings::number(given("08"), 0, 8), 8);
  for (const char *value : {"9", "-1", "2x", "1.5", "1 2", "0x2", "18446744073709551617"})
    EXPECT_THROW(settings::number(given(value), 0, 8), settings::invalid) << value;
}

TEST(a_refusal, names_the_variable_its_value_and_what_is_allowed) {
  try {
    settings::number(given("Many\r"), 1, 4);
    ADD_FAILURE() << "it was not refused";
  } catch (const settings::invalid &error) {
    EXPECT_STREQ(error.what(), "SPOKE_TEST_SETTING is 'Many'; it must be right from 1 to 4");
  }
}

} // namespace
