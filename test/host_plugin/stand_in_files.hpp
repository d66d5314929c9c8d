// A folder whose files stand for those of the system.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

struct stand_in_files : testing::Test {
  stand_in_files() {
    std::string name = std::filesystem::temp_directory_path() / "spoke-system-XXXXXX";
    root = mkdtemp(name.data());
  }
  ~stand_in_files() override { std::filesystem::remove_all(root); }

  void write(const std::filesystem::path &name, const std::string &line) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name, std::ios::app) << line << '\n';
  }

  std::filesystem::path root;
};
