// Finds the functions that have become wrappers of a new helper, which has their old body.
#pragma once

#include <memory>
#include <vector>

#include "match/align/location_map.h"
#include "match/state.h"
#include "sample/function.h"

namespace profpipe::match {

struct ExtractedBody {
  Name helper;
  Location site;    // Where the wrapper calls it.
  LocationMap map;  // From the old body to the helper.
};

/// The result is indexed like OldProgram::bodies(), and is null for a body that was not extracted.
/// Of a function that was split, only the first successor is considered.
std::vector<std::unique_ptr<ExtractedBody>> find_extracted_bodies(const MatchState& state,
                                                                  sample::Flags flags,
                                                                  const LocationMaps& maps);

}  // namespace profpipe::match
