#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "names/demangle/demangler.h"
#include "stream/guid_names.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::stream {

/// Copies records with `demangled` beside each `function`. The rest of a record keeps its bytes.
class DemanglingCopier {
 public:
  /// With `guids`, an object that has only a `guid` first gains its `function`, if that is known.
  DemanglingCopier(Writer& writer, const names::DemangleOptions& options, GuidNames* guids,
                   const Warn& warn);

  void copy(const Record& record);
  void finish();

 private:
  /// A piece of the pending text that gives way to a readable name.
  struct Hole {
    enum class Kind : uint8_t { kValue, kDemangledField, kBothFields };

    size_t start;
    size_t size;
    Kind kind;
    size_t name_start;  // In names_.
    size_t name_size;
  };

  void plan(const Document& document, Value object, const char* line);
  void write_pending();

  Writer& writer_;
  FewWarnings warnings_;
  names::Demangler demangler_;
  GuidNames* guids_;
  bool replaces_;

  // Records wait here while an outside demangler's questions are gathered.
  Buffer pending_;
  Buffer names_;
  std::vector<Hole> holes_;
  Buffer out_;
};

}  // namespace profpipe::stream
