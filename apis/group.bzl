"""The targets of one API group's folder."""

load("//bazel:proto.bzl", "frugal_proto_library")

def frugal_api_group(name, shared = [], imports = {}):
    """One target for each .proto file, so that an edit recompiles little, and `name` for them all.

    `imports` gives, by file, the other files of the folder that it imports, all without ".proto".
    Any file may import those in `shared`.
    """
    stems = [file.removesuffix(".proto") for file in native.glob(["*.proto"])]
    for stem in stems:
        frugal_proto_library(
            name = stem,
            srcs = [stem + ".proto"],
            deps = ["//apis/common/v1", "//apis/options/v1"] + imports.get(stem, []) + ([] if stem in shared else shared),
            visibility = ["//visibility:public"],
        )
    frugal_proto_library(name = name, deps = stems, visibility = ["//visibility:public"])
