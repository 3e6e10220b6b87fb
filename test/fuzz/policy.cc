// IAM policy documents, and the patterns that guardrails set against them.
#include <string>

#include "absl/log/check.h"
#include "absl/strings/str_replace.h"
#include "provider/backends/aws/rules/document.h"
#include "provider/backends/aws/rules/pattern.h"
#include "test/fuzz/fuzzer.h"

namespace frugal::fuzz {
namespace {

void TryDocument(std::string_view text) {
  (void)iam::NormalizeDocument(text);
  const absl::StatusOr<json::object> document = iam::ParseDocument(text);
  CHECK_EQ(iam::SameDocument(text, text, "aws"), document.ok());
  if (!document.ok()) return;
  // Otherwise a document would differ from what IAM gives back, and be written for ever.
  const std::string wire =
      absl::StrReplaceAll(iam::TrimDocument(text), {{"%", "%25"}, {"{", "%7B"}, {"+", "%2B"}});
  CHECK(iam::SameDocument(text, iam::NormalizeDocument(wire), "aws"));
  CHECK(iam::SameDocument(text, json::serialize(*document), "aws"));
}

void TryPattern(std::string_view text, std::string_view glob) {
  const absl::StatusOr<iam::Pattern> pattern = iam::Pattern::Parse(text);
  if (!pattern.ok()) return;
  const iam::Placeholders placeholders{"prod", "team", "web", "123456789012", "aws", "us-east-1"};
  const bool overlaps = pattern->Overlaps(glob, placeholders);
  CHECK(overlaps || !pattern->Covers(glob, placeholders));
  // A wildcard that stands for a forbidden value is forbidden too.
  const std::string instance = absl::StrReplaceAll(glob, {{"*", "a"}, {"?", "b"}});
  CHECK(overlaps || !pattern->Covers(instance, placeholders));
}

}  // namespace

std::vector<std::string_view> Seeds() {
  return {R"({"Version": "2012-10-17", "Statement": [{"Sid": "a", "Effect": "Allow",
              "Action": ["s3:Get*", "s3:List*"], "Resource": "arn:aws:s3:::data/*"}]})",
          R"({"Statement": {"Effect": "Deny", "Principal": {"AWS": ["123456789012"]},
              "NotAction": "sts:*", "Condition": {"Bool": {"aws:Secure": [true, 1.5]}}}})",
          "arn:${partition}:s3:::${namespace}-*|arn:aws:s3:::team-?/${aws:username}/*",
          "regex:s3:Get[a-z]+(Acl)?|s3:Get*", "*:Delete?*|iam:*Role"};
}

void Try(std::string_view input) {
  TryDocument(input);
  const auto [pattern, glob] = Halves(input);
  TryPattern(pattern, glob);
}

}  // namespace frugal::fuzz
