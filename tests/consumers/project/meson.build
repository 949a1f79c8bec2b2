project('consumer', 'cpp', default_options: ['cpp_std=c++20', 'warning_level=3', 'werror=true'])

proctor = dependency('proctor')
gtest = dependency('gtest')
proctor_main = declare_dependency(
  link_with: static_library('proctor_main', proctor.get_variable('adapters') / 'gtest_main.cpp',
                            dependencies: [proctor, gtest]),
  dependencies: [proctor, gtest])

executable('mytests', 'mytests.cpp', cpp_args: '-DNEWER_STANDARD', dependencies: proctor_main)
