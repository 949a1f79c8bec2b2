# proctor/ is the installed package.
cc_library(
    name = "gtest_main",
    srcs = glob(
        [
            "proctor/share/proctor/frameworks/gtest/adapter/*",
            "proctor/lib/libproctor_gtest_support.a",
        ],
        exclude = ["**/gmock_main.cpp"],
    ),
    hdrs = glob(["proctor/include/**"]),
    includes = ["proctor/include"],
    linkopts = ["-lgtest", "-pthread"],
    linkstatic = True,
    local_defines = ["PROCTOR_PREFIX_ONLY=0"],
    deps = [":trx"],
)

cc_library(
    name = "trx",
    srcs = ["proctor/lib/libproctor_trx.a"],
    linkopts = ["-Wl,--undefined=proctor_extension_trx"],
    deps = [":core"],
)

cc_library(
    name = "core",
    srcs = ["proctor/lib/libproctor_core.a"],
)

cc_library(
    name = "tests",
    srcs = ["mytests.cpp"],
    linkstatic = True,
    deps = [":gtest_main"],
    alwayslink = True,
)

cc_test(
    name = "sharded",
    args = ["--gtest_filter=All/*"],
    shard_count = 3,
    deps = [":tests"],
)

cc_test(
    name = "crashing",
    args = ["--report-trx"],
    deps = [":tests"],
)
