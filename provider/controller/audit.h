// The audit trail: one structured log record for each external write.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "provider/base/json.h"
#include "provider/http/transport.h"
#include "provider/schema/diff.h"

namespace frugal::controller {

// Notes the requests that this thread sends through an AuditedTransport while it lives. Kinds are
// straight-line code on one thread, so no client has to pass request IDs up.
class RequestNotes {
 public:
  RequestNotes();
  RequestNotes(const RequestNotes&) = delete;
  RequestNotes& operator=(const RequestNotes&) = delete;
  ~RequestNotes();

  // Each has `method`, `path` and, if the API replied, `status` and any `requestId`.
  const json::array& requests() const { return requests_; }

 private:
  friend class AuditedTransport;
  json::array requests_;
};

class AuditedTransport : public http::Transport {
 public:
  explicit AuditedTransport(http::Transport& inner) : inner_(inner) {}
  absl::StatusOr<http::Response> Send(const http::Request& request) override;

 private:
  http::Transport& inner_;
};

// Each difference as {field, old, new}, with long values cut short.
json::array DescribeChanges(const std::vector<schema::Difference>& differences);

}  // namespace frugal::controller
