#include "provider/backends/aws/sources/policies.h"

#include "absl/strings/numbers.h"
#include "provider/backends/aws/rules/document.h"
#include "provider/base/status.h"

namespace frugal::iam {
namespace {

absl::StatusOr<std::optional<json::object>> GetPolicy(Api& api, const std::string& arn) {
  return FetchOne(api, "GetPolicy", {{"PolicyArn", arn}}, "Policy");
}

class Documents : public AccountSource {
 public:
  Documents()
      : AccountSource("iam_policy_documents", 2,
                      {"GetAccountAuthorizationDetails", "LocalManagedPolicy", "Policies"}) {}

 private:
  absl::StatusOr<std::optional<json::object>> Fetch(Api& api,
                                                    const std::string& arn) const override {
    ASSIGN_OR_RETURN(std::optional<json::object> policy, GetPolicy(api, arn));
    if (!policy) return policy;
    const Form form = {{"PolicyArn", arn},
                       {"VersionId", JsonView(*policy)["DefaultVersionId"].id()}};
    ASSIGN_OR_RETURN(auto version, FetchOne(api, "GetPolicyVersion", form, "PolicyVersion"));
    if (!version) return absl::UnavailableError("the policy changed while it was being read");
    (*policy)["PolicyVersionList"].emplace_array().push_back(*std::move(version));
    return policy;
  }

  observe::Record Digest(JsonView policy) const override {
    observe::Record record{.name = policy["Arn"].id()};
    for (const JsonView version : policy["PolicyVersionList"].array()) {
      if (version["VersionId"].text() == policy["DefaultVersionId"].text()) {
        record.fields["policy"] = NormalizeDocument(version["Document"].text());
      }
    }
    if (int64_t count = 0; absl::SimpleAtoi(policy["AttachmentCount"].text(), &count)) {
      record.fields["attachmentCount"] = count;
    }
    return record;
  }
};

class Summaries : public RotatingSource {
 public:
  Summaries() : RotatingSource("iam_policy_summaries") {}

 private:
  absl::StatusOr<std::optional<json::object>> Fetch(Api& api,
                                                    const std::string& arn) const override {
    return GetPolicy(api, arn);
  }

  observe::Record Digest(JsonView policy) const override {
    return {.id = policy["PolicyId"].id(),
            .name = policy["Arn"].id(),
            .fields = {{"name", policy["PolicyName"].text()},
                       {"path", policy["Path"].text()},
                       {"description", policy["Description"].Copy()},
                       {"tagsAll", TagsOf(policy["Tags"])}}};
  }
};

}  // namespace

const AccountSource& PolicyDocuments() { return The<Documents>(); }

const AccountSource& PolicySummaries() { return The<Summaries>(); }

}  // namespace frugal::iam
