// Attaches files from every place that a program can. Each file holds its own label.
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <proctor/attach.hpp>
#include <proctor/gtest.hpp>
#include <thread>

namespace {

namespace fs = std::filesystem;

/// The file is gone again when this returns.
void attach_briefly(const std::string& name, const std::string& label) {
  const fs::path folder = "for " + label;
  fs::create_directory(folder);
  std::ofstream{folder / name} << label;
  proctor::attach(folder / name);
  fs::remove_all(folder);
}

struct Fixture : testing::Test {
  static void SetUpTestSuite() { attach_briefly("run.txt", "suite"); }
  void SetUp() override { attach_briefly("step.txt", "set-up"); }
  void TearDown() override { attach_briefly("step.txt", "tear-down"); }
};

}  // namespace

TEST_F(Fixture, Fails) {
  attach_briefly("shot.png", "body");
  FAIL();
}

TEST(Attach, OddNames) {
  attach_briefly("two words.txt", "spaces");
  attach_briefly("日本語.txt", "script");
  attach_briefly("a]]\n<&\"\\..\xff%#.txt", "markup");
  attach_briefly(std::string(251, 'n') + ".txt", "long");
  attach_briefly(std::string(251, 'n') + ".txt", "long again");
  attach_briefly(std::string(255, '\xfe'), "long bytes");
}

TEST(Attach, FromThreads) {
  std::vector<std::jthread> threads;
  for (const char* label : {"one", "two", "three", "four"}) {
    threads.emplace_back([label] {
      for (int turn = 0; turn < 25; ++turn) attach_briefly("same.log", label);
    });
  }
}

TEST(Attach, ByEveryKindOfPath) {
  std::ofstream{"changing.txt"} << "before";
  proctor::attach("changing.txt");
  proctor::attach(std::string{"./changing.txt"});
  proctor::attach(std::string_view{"changing.txt and more"}.substr(0, 12));
  std::ofstream{"changing.txt"} << "after";
  proctor::attach("/proc/self/comm");
}

TEST(Attach, WhatCannotBeCopied) {
  ::mkfifo("pipe", 0600);
  errno = EDOM;
  for (const char* path : {"missing.txt", "pipe", "..", ""}) proctor::attach(path);
  EXPECT_EQ(errno, EDOM);
  if (::fork() == 0) {
    attach_briefly("child.txt", "child");
    ::_exit(0);
  }
  ::wait(nullptr);
}

TEST(Attach, ThenCrashes) {
  attach_briefly("last.txt", "crash");
  std::abort();
}

int main(int argc, char** argv) {
  attach_briefly("run.txt", "before");
  const int exit_code = proctor::gtest::run(argc, argv);
  attach_briefly("run.txt", "after");
  return exit_code;
}
