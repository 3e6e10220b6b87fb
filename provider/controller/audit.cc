#include "provider/controller/audit.h"

#include "absl/strings/str_cat.h"
#include "provider/http/url.h"

namespace frugal::controller {
namespace {

constexpr size_t kLongestValue = 8192;

thread_local RequestNotes* current_notes = nullptr;

json::value Abridged(const json::value& value) {
  const size_t size = json::serialize(value).size();
  return size <= kLongestValue ? value : json::value(absl::StrCat("(", size, " bytes)"));
}

}  // namespace

RequestNotes::RequestNotes() { current_notes = this; }
RequestNotes::~RequestNotes() { current_notes = nullptr; }

absl::StatusOr<http::Response> AuditedTransport::Send(const http::Request& request) {
  absl::StatusOr<http::Response> response = inner_.Send(request);
  if (current_notes == nullptr || request.method == "GET") return response;
  // Without the query, where an API may take its key.
  json::object note = {{"method", request.method},
                       {"path", http::Url::Parse(request.url).value_or(http::Url()).path}};
  if (response.ok()) {
    note["status"] = response->status;
    for (const char* header : {"x-request-id", "x-amzn-requestid", "x-github-request-id"}) {
      if (const std::string_view id = response->Header(header); !id.empty()) note["requestId"] = id;
    }
  }
  current_notes->requests_.push_back(std::move(note));
  return response;
}

json::array DescribeChanges(const std::vector<schema::Difference>& differences) {
  json::array changes;
  for (const schema::Difference& difference : differences) {
    changes.push_back(json::object{{"field", difference.path},
                                   {"old", Abridged(difference.observed)},
                                   {"new", Abridged(difference.declared)}});
  }
  return changes;
}

}  // namespace frugal::controller
