// Scores alignments, and searches for the best one by dynamic programming.
#pragma once

#include "match/align/sides.h"

namespace profpipe::match {

/// The score of aligning old item `i` with new item `j`. It is far below 0 if they may not align.
float score_of_pair(const Sides& sides, size_t i, size_t j);

float score_of_path(const Sides& sides, const Path& path);

Path best_path(const Sides& sides);

}  // namespace profpipe::match
