#pragma once

// A home-made framework, which knows nothing of Proctor.
namespace tiny {

struct Test {
  const char* name;
  const char* file;
  int line;
  void (*body)();
};
bool add(const Test& test);
void fail(const char* condition, const char* file, int line);

}  // namespace tiny

#define TINY_TEST(name)                                                          \
  static void name();                                                            \
  static const bool name##_added = tiny::add({#name, __FILE__, __LINE__, name}); \
  static void name()
#define TINY_CHECK(condition) ((condition) ? void() : tiny::fail(#condition, __FILE__, __LINE__))
