// What the suite `Common` does in every framework. The variable SCENE chooses the trouble.
#pragma once

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define ODD_NAME "odd, [name] \"quoted\" a-b::c"

inline bool is_scene(const char* name) {
  const char* const scene = std::getenv("SCENE");
  return scene != nullptr && std::strcmp(scene, name) == 0;
}

inline void touch(const char* file) { std::fclose(std::fopen(file, "w")); }
inline bool exists(const char* file) { return ::access(file, F_OK) == 0; }

/// Returns how many tests this process has begun.
inline int announce(const char* test) {
  static int begun = 0;
  std::printf("%s is test %d of its process\n", test, ++begun);
  std::fflush(stdout);
  return begun;
}

inline bool first() {
  announce("First");
  while (is_scene("meet") && !exists("met")) ::usleep(1000);
  return true;
}

inline int answer() {
  announce("Answers");
  return is_scene("fail") ? 41 : 42;
}

inline bool odd() {
  announce("Odd");
  if (!is_scene("flaky") || exists("tried")) return true;
  touch("tried");
  return false;
}

inline void write_through(volatile int* pointer) { *pointer = 1; }

inline int recurse(int depth) {
  volatile char frame[1024] = {};
  return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

inline bool misbehave() {
  announce("Misbehaves");
  if (is_scene("meet")) touch("met");
  if (is_scene("segfault")) write_through(nullptr);
  if (is_scene("abort")) std::abort();
  if (is_scene("overflow")) recurse(0);
  if (is_scene("exit")) std::exit(0);
  while (is_scene("hang")) ::pause();
  return true;
}

inline bool last() { return announce("Last") > 0; }
