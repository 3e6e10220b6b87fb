#include "provider/sdk/redactor.h"

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace frugal::sdk {
namespace {

TEST(Redactor, MasksASecretHoweverItIsQuoted) {
  Redactor redactor;
  redactor.Add("\xEF\xBB\xBFs3cr\"et/with more than sixteen letters\r\n");
  for (const char* quoted :
       {R"(s3cr"et/with more than sixteen letters)", R"(s3cr\"et/with more than sixteen letters)",
        "s3cr%22et%2Fwith%20more%20than%20sixteen%20letters",
        "czNjciJldC93aXRoIG1vcmUgdGhhbiBzaXh0ZWVuIGxldHRlcnM="}) {
    EXPECT_EQ(redactor.Text(absl::StrCat("bad: ", quoted, ", ", quoted, "!")), "bad: ***, ***!");
  }
  EXPECT_EQ(redactor.Text(R"((s3cr"et/with more tha...))"), "(***...)");
}

TEST(Redactor, LeavesAloneWhatOnlyStartsAlikeAndWhatIsTooShortToHide) {
  Redactor redactor;
  redactor.Add("https://hooks.example.org/T0/secret");
  redactor.Add("a");
  EXPECT_EQ(redactor.Text("see https://hooks.example.org/docs"),
            "see https://hooks.example.org/docs");
}

TEST(Redactor, KeepsAnErrorsCodeAndReachesIntoValues) {
  Redactor redactor;
  redactor.Add("hunter22");
  EXPECT_EQ(redactor.Error(absl::NotFoundError("no hunter22")), absl::NotFoundError("no ***"));
  json::value value = json::parse(R"({"a": [{"b": "Bearer hunter22"}], "c": 1})");
  redactor.Strings(value);
  EXPECT_EQ(value, json::parse(R"({"a": [{"b": "Bearer ***"}], "c": 1})"));
}

}  // namespace

}  // namespace frugal::sdk
