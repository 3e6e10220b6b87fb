#include <openssl/sha.h>

#include <array>
#include <set>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/synchronization/mutex.h"
#include "apis/github/v1alpha1/repository_file.pb.h"
#include "provider/backends/github/kinds/branches.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/repository_part.h"
#include "provider/backends/github/sources/files.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

// In the memo.
constexpr std::string_view kLastCommit = "commit";

// Git's ID for a file with this content.
std::string BlobHash(std::string_view content) {
  const std::string blob = absl::StrCat("blob ", content.size(), std::string(1, '\0'), content);
  std::array<char, SHA_DIGEST_LENGTH> hash{};
  SHA1(reinterpret_cast<const unsigned char*>(blob.data()), blob.size(),
       reinterpret_cast<unsigned char*>(hash.data()));
  return absl::BytesToHexString({hash.data(), hash.size()});
}

// GitHub refuses a commit that overlaps another in the same repository, so they take turns. One
// credential never waits for another's.
class CommitTurn {
 public:
  CommitTurn(const Api& api, std::string repository_id) : key_(&api, std::move(repository_id)) {
    const absl::MutexLock lock(taken().mu);
    while (!taken().keys.insert(key_).second) taken().freed.Wait(&taken().mu);
  }
  CommitTurn(const CommitTurn&) = delete;
  CommitTurn& operator=(const CommitTurn&) = delete;
  ~CommitTurn() {
    const absl::MutexLock lock(taken().mu);
    taken().keys.erase(key_);
    taken().freed.SignalAll();
  }

 private:
  using Key = std::pair<const Api*, std::string>;
  struct Taken {
    absl::Mutex mu;
    absl::CondVar freed;
    absl::flat_hash_set<Key> keys;  // Guarded by `mu`.
  };
  static Taken& taken() {
    static Taken& taken = *new Taken();
    return taken;
  }

  const Key key_;
};

class RepositoryFile : public RepositoryPart<v1alpha1::RepositoryFile> {
 public:
  using RepositoryPart::RepositoryPart;

  absl::StatusOr<sdk::Identity> Create() override {
    const CommitTurn turn(api_, repository_.id);
    if (missing_branch_) RETURN_IF_ERROR(EnsureBranch());
    RETURN_IF_ERROR(Commit("PUT", "Add"));
    return identity();
  }

  absl::Status Update(const sdk::Changes& /*changes*/) override {
    const CommitTurn turn(api_, repository_.id);
    return Commit("PUT", "Update");
  }

  absl::Status Delete() override {
    const CommitTurn turn(api_, repository_.id);
    return Commit("DELETE", "Delete");
  }

 private:
  absl::StatusOr<std::string> RepositoryName() override {
    const std::pair<std::string, std::string> named =
        absl::StrSplit(resource_.external_name, absl::MaxSplits('/', 1));
    path_ = Either(named.second, Either(named.first, spec_.file()));
    return named.second.empty() ? spec_.repository() : named.first;
  }

  absl::Status ObserveInside(sdk::Observation& seen) override {
    ASSIGN_OR_RETURN(
        const std::optional<observe::Record> listed,
        reader_.Peek(Repositories(), {},
                     {SplitPair(resource_.id).first, absl::AsciiStrToLower(repository_.name)}));
    if (listed) default_branch_ = JsonView(listed->fields)["defaultBranch"].text();
    branch_ = Either(spec_.branch(), default_branch_);
    if (branch_.empty() || path_.empty()) {
      seen.obstacle = "set spec.forProvider.file and spec.forProvider.branch";
      return absl::OkStatus();
    }
    seen.natural_key = scope().id;
    ASSIGN_OR_RETURN(const std::optional<observe::Record> record,
                     reader_.Find(Files(), scope(), {}));
    const JsonView file = record ? JsonView(record->fields) : JsonView();
    sha_ = file["sha"].text();
    missing_branch_ = file["missingBranch"].flag();
    if (file["copying"]) {
      // A commit that is made meanwhile can be lost.
      seen.obstacle =
          absl::StrFormat("GitHub is still copying the template into %s", repository_.name);
    } else if (file["directory"]) {
      seen.obstacle = absl::StrFormat("%s is a directory; name a file", path_);
    } else if (missing_branch_ && !spec_.autocreate_branch()) {
      seen.obstacle = absl::StrFormat(
          "repository %s has no branch \"%s\"; push it, or set spec.forProvider.autocreateBranch",
          repository_.name, branch_);
    }
    if (sha_.empty()) return absl::OkStatus();

    const bool same = sha_ == BlobHash(spec_.content());
    // The branch is another than the bound one. Unless it was only renamed, or has our content
    // anyway, what is there is someone else's.
    if (!same && !resource_.id.empty() && resource_.id != scope().id) return absl::OkStatus();
    seen.identity = identity();
    seen.marked_ours = spec_.overwrite_on_create() || (resource_.recovering && same);
    seen.fields = {{"repository", repository_.name},
                   {"file", path_},
                   {"branch", branch_},
                   {"ref", branch_},
                   {"sha", sha_},
                   {"commitSha", JsonView(resource_.memo)[kLastCommit].Copy()}};
    // Only the hash is read. Null differs from any content but the empty one.
    seen.fields[FIELD(content)] = same ? json::value(spec_.content()) : json::value();
    if (!same && spec_.has_content() && spec_.content().empty()) {
      seen.hidden_differences.push_back({"content"});
    }
    return absl::OkStatus();
  }

  absl::Status EnsureBranch() {
    ASSIGN_OR_RETURN(const std::optional<std::string> tip, TipOf(api_, repository_, branch_));
    if (tip) return absl::OkStatus();  // Another file's object has just made it.
    return CreateBranch(api_, repository_, branch_,
                        Either(spec_.autocreate_branch_source_branch(), default_branch_),
                        spec_.autocreate_branch_source_sha());
  }

  absl::Status Commit(std::string method, std::string_view verb) {
    json::object body = {
        {"branch", branch_},
        {"message", Either(spec_.commit_message(), absl::StrCat(verb, " ", path_))}};
    if (method == "PUT") body["content"] = absl::Base64Escape(spec_.content());
    if (!sha_.empty()) body["sha"] = sha_;
    if (spec_.has_commit_author()) {
      body["committer"] =
          json::object{{"name", spec_.commit_author()}, {"email", spec_.commit_email()}};
    }
    const std::string path = EscapeSegments(path_);
    ASSIGN_OR_RETURN(
        const json::value made,
        api_.Create(std::move(method), repository_.path() + "/contents/" + path, std::move(body)));
    resource_.memo[kLastCommit] = JsonView(made)["commit"]["sha"].text();
    return absl::OkStatus();
  }

  observe::Scope scope() const { return FileScope(repository_.scope(), branch_, path_); }
  sdk::Identity identity() const {
    return {scope().id, absl::StrCat(repository_.name, "/", path_)};
  }

  std::string path_;
  std::string branch_;
  std::string default_branch_;
  std::string sha_;  // Empty if there is no file.
  bool missing_branch_ = false;
};

void TouchFiles(Event& event) {
  // GitHub cuts a longer push's list of commits short.
  constexpr size_t kMostListedCommits = 2048;
  std::string_view branch = event["ref"].text();
  if (!absl::ConsumePrefix(&branch, "refs/heads/")) return;
  const auto touch = [&](std::string_view path, bool prefix) {
    event.touches.push_back({&Files(), FileScope({event["repository"]["id"].id()}, branch, path).id,
                             observe::Key(), prefix});
  };
  const json::array& commits = event["commits"].array();
  if (event["forced"].flag() || event["created"].flag() || commits.empty() ||
      commits.size() >= kMostListedCommits) {
    return touch("", /*prefix=*/true);  // Its commits do not tell all that has changed.
  }
  std::set<std::string_view> paths;
  for (const JsonView commit : commits) {
    for (const std::string_view list : {"added", "modified", "removed"}) {
      for (const JsonView path : commit[list].array()) paths.insert(path.text());
    }
  }
  for (const std::string_view path : paths) touch(path, /*prefix=*/false);
}

}  // namespace

Declaration RepositoryFileKind() {
  return {.kind = Undiscovered(sdk::KindOf<RepositoryFile>(),
                               "files are not imported, since only you know which to manage"),
          .touch = TouchFiles};
}

}  // namespace frugal::github
